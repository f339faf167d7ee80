//! What the office has moved through Stripe since a given time, by Stripe's books.

use jiff::Timestamp;
use permit_rules::{Cents, Currency};

use super::{Answer, Listed, Object, SEARCHED_SECONDS, Stripe};

/// Each list has the oldest first.
#[derive(Default)]
pub struct Ledger {
    pub charges: Vec<Charge>,
    pub repayments: Vec<Repayment>,
}

pub struct Charge {
    pub id: String,
    pub key: String,
    pub application_id: String,
    pub bill_version: u32,
    pub purpose: String,
    pub amount: Cents,
    pub currency: Currency,
    /// Or else it is under way.
    pub is_taken: bool,
    pub created_at: Timestamp,
}

/// A refund that has been sent, or is on its way.
pub struct Repayment {
    pub key: String,
    pub charge_id: String,
    pub amount: Cents,
    pub created_at: Timestamp,
}

impl Stripe {
    /// It first closes each of our Checkout pages that is not `followed`, so that no money comes
    /// unseen afterwards. `None` if Stripe cannot say.
    pub(crate) async fn ledger_since(
        &self,
        since: Timestamp,
        followed: &[String],
    ) -> Option<Ledger> {
        let from = (since.as_second() - SEARCHED_SECONDS).to_string();
        let recent = ("created[gte]", &*from);
        let open =
            self.api.list("/v1/checkout/sessions", &[recent, ("status", "open")], None).await;
        for Listed { object: session, .. } in open.ok()? {
            if session.key().is_some() && !followed.contains(&session.id) {
                let path = format!("/v1/checkout/sessions/{}/expire", session.id);
                self.api.post::<Object>(&path, "", &[]).await.ok()?;
            }
        }
        let intents = self.api.list("/v1/payment_intents", &[recent], None).await.ok()?;
        let refunds = self.api.list("/v1/refunds", &[recent], None).await.ok()?;
        Some(Ledger {
            charges: intents.into_iter().rev().filter_map(Listed::into_charge).collect(),
            repayments: refunds.into_iter().rev().filter_map(Listed::into_repayment).collect(),
        })
    }
}

/// Each gives `None` for what is not ours, or has moved no money.
impl Listed {
    fn into_charge(self) -> Option<Charge> {
        let metadata = self.object.metadata.clone()?;
        let (id, is_taken) = match self.object.of_intent() {
            Answer::Taken { charge_id } => (charge_id, true),
            Answer::UnderWay { charge_id } => (charge_id, false),
            _ => return None,
        };
        Some(Charge {
            id,
            key: metadata.permit_office_key?,
            application_id: metadata.permit_office_application?,
            bill_version: metadata.permit_office_bill?.parse().ok()?,
            purpose: self.description.unwrap_or_default(),
            amount: Cents(self.amount?),
            currency: self.currency?.to_uppercase().parse().ok()?,
            is_taken,
            created_at: Timestamp::from_second(self.created?).ok()?,
        })
    }

    fn into_repayment(self) -> Option<Repayment> {
        Some(Repayment {
            key: self.object.key().filter(|_| !self.object.has_failed())?.to_owned(),
            charge_id: self.payment_intent?,
            amount: Cents(self.amount?),
            created_at: Timestamp::from_second(self.created?).ok()?,
        })
    }
}
