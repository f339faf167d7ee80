//! Money that leaves a charge: our refunds, those made in the dashboard, and disputes.

use permit_rules::Cents;

use super::{
    api::{Api, Fault},
    objects::{Listed, Object},
};
use crate::{
    answers::{RETURNED_OUTSIDE, RefundAnswer},
    books::Outflow,
    provider::{Attempt, RefundOrder},
};

/// Looks for the refund first, since Stripe may have forgotten its key. Makes none from a charge
/// that money has left in some other way.
pub async fn refund(api: &Api, order: RefundOrder<'_>) -> RefundAnswer {
    let listed = match api.list("/v1/refunds", &[of_charge(order.payment)], None).await {
        Ok(listed) => Vec::from_iter(listed.into_iter().map(|it| it.object)),
        Err(fault) => return fault.refund_answer(),
    };
    let has_left =
        order.has_outflow || listed.iter().any(|it| it.key().is_none() && !it.has_failed());
    match listed.iter().find(|it| it.key() == Some(order.key)) {
        Some(ours) if !(has_left && ours.has_failed()) => return ours.refund_answer(),
        _ if has_left => return RefundAnswer::Refused(RETURNED_OUTSIDE.into()),
        _ => {}
    }
    let form = [
        of_charge(order.payment),
        ("amount", &order.amount.0.to_string()),
        ("metadata[permit_office_key]", order.key),
    ];
    let made = api.post::<Object>("/v1/refunds", order.key, &form).await;
    made.map_or_else(Fault::refund_answer, |made| made.refund_answer())
}

/// Also says whether the list is complete. A restricted key may see refunds, and no disputes.
pub async fn outflows(api: &Api, attempt: Attempt<'_>) -> (Vec<Outflow>, bool) {
    let (mut outflows, mut is_complete) = (Vec::new(), true);
    for (path, is_dispute) in [("/v1/refunds", false), ("/v1/disputes", true)] {
        match api.list(path, &[of_charge(attempt)], None).await {
            Ok(listed) => {
                let foreign =
                    listed.into_iter().rev().filter(|it| is_dispute || it.object.key().is_none());
                outflows.extend(foreign.map(|it| it.into_outflow(is_dispute)));
            }
            Err(fault) => is_complete &= fault.is_missing(),
        }
    }
    (outflows, is_complete)
}

fn of_charge(attempt: Attempt<'_>) -> (&'static str, &str) {
    ("payment_intent", attempt.charge_id.unwrap_or_default())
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
    fn refund_answer(self) -> RefundAnswer {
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
