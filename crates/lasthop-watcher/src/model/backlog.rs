//! Which of a feed's past events are news to which watch.

use jiff::Timestamp;
use lasthop_wire::events::Occurrence;

use super::watch::Watch;

/// One reading of a feed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PollPass {
    /// From the stored cursor, which it moves.
    Missed,
    /// With no cursor, which gives the current state if the arguments ask for that. Its cursor is stored.
    First,
    /// Like `First`, in place of a cursor that the source no longer knows.
    Afresh,
    /// Like `First`, for a subscription that has a cursor and keeps it.
    Again { unaccepted_only: bool },
}

impl PollPass {
    pub fn moves_cursor(self) -> bool {
        !matches!(self, Self::Again { .. })
    }

    pub fn concerns(self, watch: &Watch, event: &Occurrence) -> bool {
        match self {
            Self::Missed => !(watch.is_unaccepted() && predates(event, watch)),
            Self::First | Self::Afresh => true,
            Self::Again { unaccepted_only } => watch.is_unaccepted() || !unaccepted_only,
        }
    }
}

/// For a watch that has joined others, whose backlog is not its news.
pub fn predates(event: &Occurrence, watch: &Watch) -> bool {
    event.timestamp.parse().is_ok_and(|at: Timestamp| match at.subsec_nanosecond() {
        // Many sources cut their times to the second.
        0 => at.as_second() < watch.created_at.as_second(),
        _ => at < watch.created_at,
    })
}
