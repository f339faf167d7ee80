//! The few fields that we read of Stripe's objects, and what their states mean.

use serde::Deserialize;

use crate::answers::{Answer, RefundAnswer};

/// A PaymentIntent, a Checkout Session, a refund or a dispute.
#[derive(Deserialize)]
pub struct Object {
    pub id: String,
    pub status: Option<String>,
    pub failure_reason: Option<String>,
    pub metadata: Option<Metadata>,
}

/// An [`Object`] in a list.
#[derive(Deserialize)]
pub struct Listed {
    #[serde(flatten)]
    pub object: Object,
    pub created: Option<i64>,
    pub amount: Option<i64>,
    pub currency: Option<String>,
    pub description: Option<String>,
    pub payment_intent: Option<String>,
    pub reason: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Metadata {
    /// Our idempotency key, which Stripe itself forgets after a day.
    pub permit_office_key: Option<String>,
    /// With these two, a restored office can book a payment that it has forgotten.
    pub permit_office_application: Option<String>,
    pub permit_office_bill: Option<String>,
}

#[derive(Deserialize)]
pub struct Session {
    id: String,
    status: Option<String>,
    url: Option<String>,
    payment_intent: Option<Object>,
}

impl Object {
    pub fn key(&self) -> Option<&str> {
        self.metadata.as_ref()?.permit_office_key.as_deref()
    }

    pub fn intent_answer(self) -> Answer {
        match self.status.as_deref() {
            Some("succeeded") => Answer::Taken { charge_id: self.id },
            Some("processing") => Answer::UnderWay { charge_id: self.id },
            Some("requires_payment_method" | "canceled") => Answer::Declined,
            // Only with its client secret could anyone go on, and we give that to nobody.
            Some("requires_action") => Answer::NeedsConfirmation,
            _ => Answer::Unknown,
        }
    }

    pub fn refund_answer(&self) -> RefundAnswer {
        match (self.status.as_deref(), self.failure_reason.as_deref()) {
            (Some("succeeded"), _) => RefundAnswer::Sent,
            (Some("failed" | "canceled"), Some(cause @ "charge_for_pending_refund_disputed")) => {
                RefundAnswer::Refused(cause.into())
            }
            (Some("failed" | "canceled"), _) => RefundAnswer::Failed,
            _ => RefundAnswer::UnderWay,
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status.as_deref(), Some("failed" | "canceled"))
    }
}

impl Session {
    pub fn answer(self) -> Answer {
        let charge_id = self.payment_intent.as_ref().map(|intent| intent.id.clone());
        match (self.status.as_deref(), self.url, self.payment_intent.map(Object::intent_answer)) {
            (.., Some(taken @ Answer::Taken { .. })) => taken,
            (Some("open"), Some(url), _) => Answer::Open { checkout_id: self.id, url },
            (Some("expired"), ..) => Answer::Closed,
            // A debit can fail days after the page was completed.
            (Some("complete"), _, Some(Answer::Declined)) => Answer::Declined,
            // Also in `requires_action`: a voucher is yet to be paid, or an account to be verified.
            (Some("complete"), ..) => {
                charge_id.map_or(Answer::Unknown, |charge_id| Answer::UnderWay { charge_id })
            }
            _ => Answer::Unknown,
        }
    }
}
