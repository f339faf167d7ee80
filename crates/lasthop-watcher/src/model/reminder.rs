//! A notice that needs action is repeated until it is seen or overtaken.

use jiff::SignedDuration;
use lasthop_db::FromRow;
use lasthop_wire::events::Object;

use super::{notice::NoticeRef, source::SourceName};

/// How long a reminder waits for a source that does not answer whether the notice was seen.
pub const SOURCE_ANSWER_TIMEOUT: SignedDuration = SignedDuration::from_mins(5);

/// A notice whose next reminder is due.
#[derive(FromRow)]
pub struct DueReminder {
    #[row(flatten)]
    pub notice: NoticeRef,
    pub source: SourceName,
    #[row(json)]
    pub data: Object,
    /// How many it has had.
    pub reminders: u32,
    /// Whether the source has been asked, since the last reminder, if the notice was seen.
    pub has_asked: bool,
}
