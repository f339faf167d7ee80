//! A job as it is added, picked, leased and released.

use jiff::Timestamp;

pub struct NewJob {
    pub lane: String,
    pub subject: String,
    pub due_at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub subject: String,
    /// Failed attempts since the subject was last added.
    pub failures: u32,
    /// Whether its lane is being probed, now that the attempt has ended.
    pub lane_is_down: bool,
    pub(crate) lease: i64,
}

/// Which of a lane's due jobs to claim.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    Oldest(u32),
    /// Of those that have hardly failed yet, the one that has failed least and came last.
    Youngest,
}

impl Pick {
    pub(crate) fn at_most(self, most: u32) -> Option<Self> {
        match self {
            _ if most == 0 => None,
            Self::Oldest(count) => Some(Self::Oldest(count.min(most))),
            Self::Youngest => Some(self),
        }
    }
}

/// What becomes of a job after an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Done,
    /// The subject has more work: go on at once, with no failures counted.
    Continue,
    Retry(Timestamp),
    /// Try again then, without counting this attempt as a failure.
    Wait(Timestamp),
}
