//! Money that leaves a charge: our refunds, those made in the dashboard, and disputes.

use permit_rules::Cents;

use super::{Fault, Listed, Object, Payment, Stripe};
use crate::payments::{providers::RefundAnswer, refunds::Refund};

/// Why a refund is held, if we have seen that before Stripe could refuse it.
pub const RETURNED_OUTSIDE: &str = "returned_outside_the_office";

/// A dispute, or a refund that is not ours.
pub struct Outflow {
    pub id: String,
    pub is_dispute: bool,
    pub status: String,
    /// In Stripe's codes.
    pub cause: String,
    pub amount: Cents,
    /// Stripe has taken the money from the town.
    pub is_gone: bool,
    /// It has ended, and the town has the money.
    pub is_over: bool,
}

impl Object {
    pub(super) fn of_refund(&self) -> RefundAnswer {
        match (self.status.as_deref(), self.failure_reason.as_deref()) {
            (Some("succeeded"), _) => RefundAnswer::Sent,
            (Some("failed" | "canceled"), Some(cause @ "charge_for_pending_refund_disputed")) => {
                RefundAnswer::Refused(cause.into())
            }
            (Some("failed" | "canceled"), _) => RefundAnswer::Failed,
            _ => RefundAnswer::UnderWay,
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        matches!(self.status.as_deref(), Some("failed" | "canceled"))
    }
}

impl Listed {
    fn into_outflow(self, is_dispute: bool) -> Outflow {
        let status = self.object.status.unwrap_or_default();
        let is_over = matches!(&*status, "failed" | "canceled" | "won" | "warning_closed");
        let cause = match self.reason.filter(|_| is_dispute) {
            Some(reason) => format!("{reason}, {status}"),
            None => status.clone(),
        };
        // A warning is an inquiry, for which no money is withdrawn. `prevented` does not say who has it.
        let is_gone = !is_over && !status.starts_with("warning_") && status != "prevented";
        let (id, amount) = (self.object.id, Cents(self.amount.unwrap_or_default()));
        Outflow { id, is_dispute, status, cause, amount, is_gone, is_over }
    }
}

impl Fault {
    fn of_refund(self) -> RefundAnswer {
        match self {
            Self::Refused { code } if code.is_empty() => {
                RefundAnswer::Refused("invalid_request".into())
            }
            Self::Refused { code } => RefundAnswer::Refused(code),
            Self::KeyRefused => RefundAnswer::Stuck("key_refused"),
            Self::Unknown => RefundAnswer::Unknown,
        }
    }
}

fn of_charge(payment: &Payment) -> (&str, &str) {
    ("payment_intent", payment.charge_id.as_deref().unwrap_or_default())
}

impl Stripe {
    /// Looked for first, since its key may have been forgotten. None is made from a charge of which
    /// money `has_left` in some other way.
    pub(in crate::payments) async fn refund(
        &self,
        refund: &Refund,
        payment: &Payment,
        has_left: bool,
    ) -> RefundAnswer {
        let listed = match self.api.list("/v1/refunds", &[of_charge(payment)], None).await {
            Ok(listed) => Vec::from_iter(listed.into_iter().map(|it| it.object)),
            Err(fault) => return fault.of_refund(),
        };
        let has_left = has_left || listed.iter().any(|it| it.key().is_none() && !it.has_failed());
        match listed.iter().find(|it| it.key() == Some(&refund.key)) {
            Some(ours) if !(has_left && ours.has_failed()) => return ours.of_refund(),
            _ if has_left => return RefundAnswer::Refused(RETURNED_OUTSIDE.into()),
            _ => {}
        }
        let form = [
            of_charge(payment),
            ("amount", &refund.amount_minor.0.to_string()),
            ("metadata[permit_office_key]", &refund.key),
        ];
        let made = self.api.post::<Object>("/v1/refunds", &refund.key, &form).await;
        made.map_or_else(Fault::of_refund, |made| made.of_refund())
    }

    /// And whether that is all. A restricted key may see refunds, and no disputes.
    pub(in crate::payments) async fn outflows(&self, payment: &Payment) -> (Vec<Outflow>, bool) {
        let (mut outflows, mut is_complete) = (Vec::new(), true);
        for (path, is_dispute) in [("/v1/refunds", false), ("/v1/disputes", true)] {
            match self.api.list(path, &[of_charge(payment)], None).await {
                Ok(listed) => {
                    let foreign = listed
                        .into_iter()
                        .rev()
                        .filter(|it| is_dispute || it.object.key().is_none());
                    outflows.extend(foreign.map(|it| it.into_outflow(is_dispute)));
                }
                Err(fault) => is_complete &= fault.is_missing(),
            }
        }
        (outflows, is_complete)
    }
}
