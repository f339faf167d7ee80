//! A delivery is one notice on its way to one contact.

use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_db::Column;
use serde::Serialize;

use super::ids::ContactId;

#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    Column,
    Serialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeliveryState {
    Queued,
    /// The relay or push service accepted it.
    Sent,
    Failed,
    Cancelled,
}

pub struct Delivery {
    pub contact: ContactId,
    pub kind: Kind,
    pub state: DeliveryState,
    pub attempts: u32,
    /// 0 for the notice itself.
    pub reminder: u32,
    /// Why it has not been sent.
    pub reason: Option<String>,
    pub sent_at: Option<Timestamp>,
}

/// Why a delivery waits on purpose.
#[derive(Clone, Copy, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Hold {
    /// Another channel goes first, and may be enough.
    Escalation,
    Quiet,
}

/// What happens when a delivery that failed or was cancelled is queued again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missed {
    Leave,
    Resend,
}

impl Hold {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Escalation => "it goes only if the one before it fails or is not seen",
            Self::Quiet => "it waits for the end of quiet hours",
        }
    }
}
