//! What stopping a watch records, and when a stop can be undone.

use jiff::Timestamp;

use super::watch::{StoppedBy, Watch, WatchState};

#[derive(Debug, PartialEq, Eq)]
pub struct Stop {
    /// `None` for a watch that had already ended by itself.
    pub stopped_at: Option<Timestamp>,
    pub is_resumable: bool,
}

impl Stop {
    /// A second tap on the person's page must not change whether the first can be undone.
    pub fn is_needless(watch: &Watch, by: StoppedBy) -> bool {
        watch.state == WatchState::Done && by == StoppedBy::Person
    }

    /// A watch's own token is deleted with its subscription. Such a watch cannot be resumed, or the
    /// config's credential would take the token's place.
    pub fn of(watch: &Watch, by: StoppedBy, has_own_token: bool, now: Timestamp) -> Self {
        Self {
            stopped_at: watch.stopped_at.or((watch.state != WatchState::Done).then_some(now)),
            is_resumable: by == StoppedBy::Person
                && watch.subscription_id.is_some()
                && !has_own_token,
        }
    }
}

/// `all` are the watches of the same person.
pub fn can_resume(watch: &Watch, all: &[Watch]) -> bool {
    watch.is_resumable && !watch.is_replaced_among(all)
}

#[cfg(test)]
mod tests {
    use super::{StoppedBy::*, *};

    const NOW: Timestamp = Timestamp::constant(60, 0);

    #[test]
    fn only_a_persons_stop_of_a_watch_with_no_token_of_its_own_can_be_undone() {
        for (by, has_own_token, is_resumable) in
            [(Person, false, true), (Person, true, false), (Program, false, false)]
        {
            let stop = Stop::of(&Watch::sample(), by, has_own_token, NOW);
            assert_eq!(stop, Stop { stopped_at: Some(NOW), is_resumable });
        }
    }

    #[test]
    fn stopping_an_ended_watch_keeps_the_time_of_its_stop() {
        for stopped_at in [None, Some(Timestamp::UNIX_EPOCH)] {
            let ended = Watch { state: WatchState::Done, stopped_at, ..Watch::sample() };
            assert!(Stop::is_needless(&ended, Person) && !Stop::is_needless(&ended, Program));
            assert_eq!(Stop::of(&ended, Program, false, NOW).stopped_at, stopped_at);
        }
    }
}
