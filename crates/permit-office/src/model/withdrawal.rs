//! What a citizen gets back if they withdraw.

use permit_rules::{Case, Cents};

pub struct Withdrawal {
    /// The case once it is withdrawn.
    pub case: Case,
    /// What the office has of the citizen's money before the withdrawal.
    pub held: Cents,
    pub refund: Cents,
}

impl Withdrawal {
    /// `missing` is what the case counts as paid but the office no longer has, and cannot refund.
    pub fn new(before: &Case, withdrawn: Case, missing: Cents) -> Self {
        let held = before.paid() - missing;
        Self { held, refund: held - withdrawn.paid(), case: withdrawn }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fixtures::under_review;

    #[test]
    fn money_that_is_missing_is_not_refunded() {
        let case = under_review().case;
        let refund = |missing| Withdrawal::new(&case, case.withdraw().unwrap(), missing).refund;
        assert_eq!(refund(Cents::ZERO), Cents(2500));
        assert_eq!(refund(Cents(1000)), Cents(1500));
    }
}
