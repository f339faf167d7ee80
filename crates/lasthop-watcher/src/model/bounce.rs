//! What a returned mail does to its delivery.

use jiff::{SignedDuration, Timestamp};
use lasthop_channels::email::EmailAddress;
use lasthop_db::FromRow;
use serde::Serialize;

use super::{
    address::StoredAddress,
    delivery::DeliveryState,
    ids::{AddressHash, NoticeId, ThreadId},
    selection::DeliveryId,
};

/// A mail that came back for a fault of ours goes again after this. Each further bounce doubles the
/// wait, so there is no loop: that makes five mails in the first day, and fourteen in the first year.
const FIRST_WAIT: SignedDuration = SignedDuration::from_hours(1);
const MOST_DOUBLINGS: u32 = 13;

#[derive(Clone, Copy, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    #[strum(to_string = "nothing changes")]
    None,
    #[strum(to_string = "it carries no token of ours, so nothing changes")]
    Unmatched,
    #[strum(to_string = "the delivery failed, and the contact is kept")]
    DeliveryFailed,
    #[strum(to_string = "the delivery is held, and will be sent again")]
    DeliveryHeld,
    #[strum(to_string = "the contact is dead")]
    ContactDead,
    #[strum(to_string = "the contact is unsubscribed")]
    ContactUnsubscribed,
}

/// Whom a message went to.
#[derive(FromRow)]
pub struct Recipient {
    #[row(rename = "identity")]
    pub hash: AddressHash,
    #[row(rename = "notice_id")]
    pub notice: NoticeId,
    #[row(flatten)]
    address: StoredAddress,
}

/// A delivery as it was when its mail came back.
#[derive(FromRow)]
pub struct Returned {
    #[row(flatten)]
    pub id: DeliveryId,
    pub thread: ThreadId,
    state: DeliveryState,
    bounced: u32,
    held_until: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resend {
    /// How often the mail has come back by now.
    pub bounced: u32,
    pub at: Timestamp,
}

impl Recipient {
    /// If not, a report that quotes the message's id is forged.
    pub fn can_bounce(&self) -> bool {
        self.address.kind().policy().can_bounce
    }

    /// To be cut out of the report's words. `None` once the address has been masked.
    pub fn email_address(&self) -> Option<EmailAddress> {
        self.address.whole()?.clone().try_into().ok()
    }
}

impl Returned {
    /// After a bounce for a fault of ours. `None` if the delivery had ended before.
    pub fn resend(&self, now: Timestamp) -> Option<Resend> {
        if matches!(self.state, DeliveryState::Failed | DeliveryState::Cancelled) {
            return None;
        }
        Some(match self.held_until {
            // Another report of the same attempt.
            Some(at) if self.bounced > 0 && now < at => Resend { bounced: self.bounced, at },
            _ => {
                let wait = FIRST_WAIT * (1 << self.bounced.min(MOST_DOUBLINGS));
                Resend { bounced: self.bounced + 1, at: now + wait }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bounce_doubles_the_wait_and_a_second_report_of_one_bounce_does_not() {
        let hour = |hour: i64| Timestamp::constant(hour * 3600, 0);
        let resend = |state, bounced, held_until| {
            let (id, thread) = ("1.con_a.0".parse().unwrap(), "1/con_a".into());
            Returned { id, thread, state, bounced, held_until }.resend(hour(0))
        };
        assert_eq!(resend(DeliveryState::Sent, 0, None), Some(Resend { bounced: 1, at: hour(1) }));
        assert_eq!(resend(DeliveryState::Sent, 3, None), Some(Resend { bounced: 4, at: hour(8) }));
        assert_eq!(
            resend(DeliveryState::Queued, 3, Some(hour(2))),
            Some(Resend { bounced: 3, at: hour(2) })
        );
        assert_eq!(resend(DeliveryState::Cancelled, 0, None), None);
    }
}
