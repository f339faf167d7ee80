//! A delivery that is still queued, though nobody wants it any more.
//!
//! Stopping a watch, removing a contact or suppressing an address ends only so many deliveries in
//! its own transaction. The outbox sends none of the rest, and ends each when its turn comes.

use jiff::Timestamp;
use lasthop_db::FromRow;

use super::{
    address::Removal, delivery::DeliveryState, ids::ThreadId, notice::NoticeKind,
    selection::DeliveryId, suppression::Suppression, watch::WatchState,
};

pub const ENDED_AT_ONCE: u32 = 256;

pub const WATCH_WAS_STOPPED: &str = "the watch was stopped";
pub const CONTACT_WAS_REMOVED: &str = "the contact was removed";

/// What has become of a delivery's watch, contact and address.
#[derive(FromRow)]
pub struct Standing {
    kind: NoticeKind,
    watch_state: Option<WatchState>,
    finished_at: Option<Timestamp>,
    removal: Option<Removal>,
    suppressed: Option<Suppression>,
}

pub struct Leftover {
    pub delivery: Queued,
    pub state: DeliveryState,
    pub reason: &'static str,
}

#[derive(FromRow)]
pub struct Queued {
    pub thread: ThreadId,
    #[row(flatten)]
    pub id: DeliveryId,
    pub bounced: u32,
    pub attempts: u32,
}

impl Standing {
    /// How the delivery ends, and why. `None` if it is still wanted.
    pub fn end(&self) -> Option<(DeliveryState, &'static str)> {
        if self.removal.is_some() && self.kind != NoticeKind::Farewell {
            return Some((DeliveryState::Cancelled, CONTACT_WAS_REMOVED));
        }
        if self.watch_state == Some(WatchState::Done) && self.finished_at.is_none() {
            return Some((DeliveryState::Cancelled, WATCH_WAS_STOPPED));
        }
        // Confirming is how an address is taken back into use.
        let suppressed = self.suppressed.filter(|_| self.kind != NoticeKind::Confirmation)?;
        Some((suppressed.end_state(), "the address is dead or unsubscribed"))
    }
}
