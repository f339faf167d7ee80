//! The delivery that a thread sends next, with all that sending it takes.

use jiff::Timestamp;
use lasthop_channels::{Address, KeyId};
use lasthop_db::FromRow;
use lasthop_profiles::QuietHours;

use super::{
    ids::{ContactId, MessageId, NoticeId, ThreadId},
    leftover::Leftover,
    notice::{Content, NoticeKind},
    person::Person,
};

/// The oldest delivery of a thread that is queued and not held.
pub enum Head {
    Wanted(Box<Outgoing>),
    Leftover(Leftover),
}

impl Head {
    pub fn thread(&self) -> &ThreadId {
        match self {
            Self::Wanted(outgoing) => &outgoing.thread,
            Self::Leftover(leftover) => &leftover.thread,
        }
    }
}

#[derive(FromRow)]
pub struct Outgoing {
    pub thread: ThreadId,
    pub notice_id: NoticeId,
    pub event_id: String,
    pub message_id: MessageId,
    pub due_at: Timestamp,
    created_at: Timestamp,
    reminded_at: Option<Timestamp>,
    #[row(flatten)]
    pub content: Content,
    /// 0 for the notice itself.
    pub reminder: u32,
    #[row(flatten)]
    pub person: Person,
    pub contact_id: ContactId,
    #[row(json)]
    pub address: Address,
    /// The signing key that the address is tied to.
    #[row(rename = "push_key", from = i64)]
    pub key: Option<KeyId>,
    /// From a `Retry-After` for this contact.
    pub not_before: Option<Timestamp>,
    /// How often the message has come back.
    pub bounced: u32,
    pub attempts: u32,
    pub retry_at: Option<Timestamp>,
}

impl Outgoing {
    /// Of the notice, or of this reminder.
    pub fn date(&self) -> Timestamp {
        self.reminded_at.unwrap_or(self.created_at)
    }

    /// Quiet hours hold reminders, and whatever goes by a channel that disturbs. They never hold a
    /// test, a code or a request to approve, since someone is waiting for those. `usual` gives the profile's.
    pub fn quiet_until(
        &self,
        usual: impl FnOnce() -> Option<QuietHours>,
        now: Timestamp,
    ) -> Option<Timestamp> {
        let disturbs = self.address.policy().disturbs || self.reminder > 0;
        if !disturbs
            || matches!(
                self.content.kind,
                NoticeKind::Test
                    | NoticeKind::Code
                    | NoticeKind::Confirmation
                    | NoticeKind::Approval
            )
        {
            return None;
        }
        self.person.quiet_hours.or_else(usual)?.end(now, &self.person.zone()?)
    }
}
