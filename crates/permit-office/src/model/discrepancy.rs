//! Money that does not add up, with its cause. Only a person can put it right, and none is an order to pay.

use lasthop_db::{Column, FromRow, text_id};
use permit_providers::{Books, Charge};
use permit_rules::{Cents, Currency};
use serde::Serialize;

use crate::model::{
    application::Application,
    ids::{ApplicationId, PaymentId, RefundId},
};

/// The causes that are the office's own.
pub const REVERSED: &str = "transfer_reversed";
pub const SENT_ANYWAY: &str = "cancelled_refund_sent";
pub const RESTORE: &str = "restore";

text_id! {
    /// The id of the charge, dispute, refund, payment or application concerned: the provider's, or ours.
    DiscrepancyId
}

impl From<&ApplicationId> for DiscrepancyId {
    fn from(id: &ApplicationId) -> Self {
        id.as_str().into()
    }
}

impl From<&PaymentId> for DiscrepancyId {
    fn from(id: &PaymentId) -> Self {
        id.as_str().into()
    }
}

impl From<&RefundId> for DiscrepancyId {
    fn from(id: &RefundId) -> Self {
        id.as_str().into()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Column, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DiscrepancyKind {
    /// It was paid for an application that a restored backup does not have.
    UnknownApplication,
    /// It was refunded for a step that a restored backup does not have.
    UnexplainedRefund,
    Dispute,
    /// It was refunded in the provider's dashboard.
    OutsideRefund,
    /// The citizen may have the money already.
    RefundHeld,
    /// It is tried again and again, and leaves the list when it goes.
    RefundStuck,
    /// A case that has ended counts money that has been reversed, or sent back.
    Shortfall,
    /// A clerk has sent back more than has come, as when the transfer is reversed afterwards.
    RefundWithoutPayment,
    /// It still pays for a place, though the office now takes real money.
    PretendPayment,
}

#[derive(Serialize, FromRow)]
pub struct Discrepancy {
    pub id: DiscrepancyId,
    pub kind: DiscrepancyKind,
    /// In codes, the provider's or ours.
    pub cause: String,
    pub application_id: Option<ApplicationId>,
    /// Contains the application's reference.
    pub about: String,
    #[row(from = i64)]
    pub amount_minor: Cents,
    #[row(parse)]
    pub currency: Currency,
}

impl Discrepancy {
    pub fn of(
        application: &Application,
        id: impl Into<DiscrepancyId>,
        kind: DiscrepancyKind,
        cause: &str,
        amount_minor: Cents,
    ) -> Self {
        Self {
            id: id.into(),
            kind,
            cause: cause.into(),
            application_id: Some(application.id.clone()),
            about: application.reference.clone(),
            amount_minor,
            currency: application.case.currency(),
        }
    }

    /// For a charge whose application a restore has lost. `None` if all of it has been refunded.
    pub fn of_stray(charge: &Charge, books: &Books) -> Option<Self> {
        let repaid = books.repayments.iter().filter(|it| it.charge_id == charge.id);
        let amount_minor = charge.amount - repaid.map(|it| it.amount).sum();
        (amount_minor != Cents::ZERO).then(|| Self {
            id: charge.id.as_str().into(),
            kind: DiscrepancyKind::UnknownApplication,
            cause: RESTORE.into(),
            application_id: None,
            about: charge.purpose.clone(),
            amount_minor,
            currency: charge.currency,
        })
    }
}
