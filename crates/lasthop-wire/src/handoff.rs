//! Tickets, by which a source hands a browser to the watcher, and receipts, by which the watcher
//! tells it what became of a notice. Neither holds an address.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::events::Object;

/// What the watcher posts to the source. The browser brought both.
#[derive(Debug, Serialize, Deserialize)]
pub struct Redemption {
    pub ticket: String,
    /// What the source's page said that the ticket is for.
    #[serde(default)]
    pub subject: String,
}

/// What the ticket's holder may watch.
#[derive(Debug, Serialize, Deserialize)]
pub struct Grant {
    pub event: String,
    #[serde(default)]
    pub arguments: Object,
    /// Fields as the event has them, by which the watcher's pages name the watch and link to it.
    #[serde(default)]
    pub about: Object,
    /// The same in all of one user's tickets, and no more telling than that. Those tickets all
    /// lead to one person.
    pub holder: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// Tells one person's notice from another's about the same event.
    pub notice: String,
    /// Receipts can overtake each other. Of one notice, the highest stands.
    pub sequence: u32,
    pub state: NoticeState,
    pub at: Timestamp,
    pub event: Option<String>,
    pub arguments: Option<Object>,
    pub event_id: String,
}

/// What a source may answer to a receipt.
#[derive(Debug, Serialize, Deserialize)]
pub struct ReceiptAnswer {
    /// The person has read the news at the source itself, and needs no reminder.
    pub seen: bool,
}

/// In order: each is better news than the one before.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum NoticeState {
    Unreachable,
    Sent,
    Seen,
}
