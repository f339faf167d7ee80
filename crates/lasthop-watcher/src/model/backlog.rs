//! Which of a feed's past events are news to which watch.

use super::{bulletin::Audience, watch::Watch};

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

    /// `watches` are those that the check has read.
    pub fn audience(self, watches: &[Watch]) -> Audience {
        match self {
            Self::Missed => Audience::NoBacklogForNewcomers,
            Self::Again { unaccepted_only: true } => {
                let unaccepted = watches.iter().filter(|watch| watch.is_unaccepted());
                Audience::Only(unaccepted.map(|watch| watch.id.clone()).collect())
            }
            Self::First | Self::Afresh | Self::Again { .. } => Audience::Everyone,
        }
    }
}
