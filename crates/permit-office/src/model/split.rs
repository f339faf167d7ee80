//! What an amount of money is for.

use lasthop_db::FromRow;
use permit_rules::{Case, Cents};

/// In minor units, negative for money that leaves.
#[derive(Clone, Copy, Default, PartialEq, Eq, FromRow)]
pub struct Split {
    #[row(rename = "fees_minor")]
    pub fees: i64,
    #[row(rename = "deposit_minor")]
    pub deposit: i64,
}

impl Split {
    /// What the case counts as paid, less what is `booked` for it.
    pub fn unbooked(case: &Case, booked: &[Self]) -> Self {
        let (deposit, fees) = (case.deposit_paid().0, (case.paid() - case.deposit_paid()).0);
        booked.iter().fold(Self { fees, deposit }, |rest, part| Self {
            fees: rest.fees - part.fees,
            deposit: rest.deposit - part.deposit,
        })
    }

    pub fn times(self, factor: i64) -> Self {
        Self { fees: self.fees * factor, deposit: self.deposit * factor }
    }

    /// As much of the split as `amount` covers, the deposit first.
    pub fn within(self, Cents(amount): Cents) -> Self {
        let deposit = self.deposit.clamp(0, amount);
        Self { fees: self.fees.clamp(0, amount - deposit), deposit }
    }
}
