//! A delivery that is still queued, though nobody wants it any more.
//!
//! Stopping a watch, removing a contact or suppressing an address ends only so many deliveries in
//! its own transaction. The outbox sends none of the rest, and ends them when their turn comes.

use jiff::Timestamp;
use lasthop_db::FromRow;

use super::{
    address::Removal,
    delivery::DeliveryState,
    ids::{NoticeId, ThreadId},
    notice::NoticeKind,
    suppression::Suppression,
    watch::WatchState,
};

pub const ENDED_AT_ONCE: u32 = 256;

pub const WATCH_WAS_STOPPED: &str = "the watch was stopped";
pub const CONTACT_WAS_REMOVED: &str = "the contact was removed";

/// What has become of a delivery's watch, contact and address.
#[derive(FromRow)]
pub struct Standing {
    thread: ThreadId,
    notice_id: NoticeId,
    kind: NoticeKind,
    watch_state: Option<WatchState>,
    finished_at: Option<Timestamp>,
    removal: Option<Removal>,
    suppressed: Option<Suppression>,
}

pub struct Leftover {
    pub thread: ThreadId,
    pub notice: NoticeId,
    /// What it is to end as.
    pub state: DeliveryState,
    pub reason: &'static str,
}

impl Standing {
    /// `None` if the delivery is still wanted.
    pub fn into_leftover(self) -> Option<Leftover> {
        let (state, reason) = self.end()?;
        Some(Leftover { thread: self.thread, notice: self.notice_id, state, reason })
    }

    fn end(&self) -> Option<(DeliveryState, &'static str)> {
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
