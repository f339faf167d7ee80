//! One destination's share of a worker: how many attempts it has room for, and whether it is down.
//!
//! While it is down its jobs stay due, and are let through one at a time as probes. So the first
//! success releases them all, and a restart, which forgets all this, only tries a little sooner.

use std::{
    collections::{HashSet, VecDeque},
    sync::LazyLock,
};

use jiff::{SignedDuration, Timestamp};

use super::job::Pick;
use crate::time::{Schedule, was_set_back};

/// This many subjects in a row are too many for the fault to be their own.
const SUSPECTS_FOR_AN_OUTAGE: usize = 5;
const BETWEEN_YOUNG: SignedDuration = SignedDuration::from_secs(1);
/// One subject's `Retry-After` may be meant for it alone, so the lane obeys it only this far.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_secs(30);
/// A destination that answered this recently, and now refuses a connection, has a cap on them.
const JUST_NOW: SignedDuration = SignedDuration::from_secs(1);
const WIDEN_EVERY: SignedDuration = SignedDuration::from_secs(10);
/// A lane claims ahead as many jobs as it has finished in this time, which a few commits take.
const LEAD: SignedDuration = SignedDuration::from_millis(50);
static PROBES: LazyLock<Schedule> =
    LazyLock::new(|| Schedule::of(&[(1.0, 5), (5.0, 120), (30.0, u32::MAX)]));

/// What an attempt showed of its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    Unknown,
    /// It answered, whatever it said of this subject.
    Up,
    /// The fault may be the destination's, or the subject's own.
    Doubtful {
        not_before: Option<Timestamp>,
    },
    Down,
}

pub(crate) struct Lane {
    concurrency: u32,
    /// With those that wait for their turn.
    in_flight: u32,
    most_ahead: usize,
    /// A lower limit that the destination has shown, and when to try one more.
    cap: Option<(u32, Timestamp)>,
    /// When it last answered, the latest first.
    answers: VecDeque<Timestamp>,
    suspects: HashSet<String>,
    outage: Option<Outage>,
    /// The latest reading of the clock that the times above come from.
    latest: Timestamp,
}

struct Outage {
    probes: u32,
    probe_at: Timestamp,
    is_probing: bool,
    /// In doubt, young jobs are tried beside the probes, so that they need not wait behind those
    /// that keep failing or stall.
    young_at: Option<Timestamp>,
}

/// When an attempt began, and whether as a probe.
#[derive(Clone, Copy)]
pub(crate) struct Started {
    at: Timestamp,
    is_probe: bool,
    /// It was claimed before the lane had room for it.
    pub is_ahead: bool,
}

pub(crate) enum Opening {
    Now(Pick),
    At(Timestamp),
    /// Not until an attempt has ended.
    Full,
}

impl Lane {
    pub fn new(concurrency: u32, most_ahead: usize) -> Self {
        let (suspects, answers) = Default::default();
        Self {
            concurrency,
            in_flight: 0,
            most_ahead,
            cap: None,
            answers,
            suspects,
            outage: None,
            latest: Timestamp::MIN,
        }
    }

    pub fn is_down(&self) -> bool {
        self.outage.is_some()
    }

    pub fn is_healthy(&self) -> bool {
        self.outage.is_none() && self.cap.is_none()
    }

    fn lead(&self, now: Timestamp) -> u32 {
        let recent = self.answers.iter().take_while(|&&at| now < at + LEAD).take(self.most_ahead);
        if self.is_healthy() { recent.count() as u32 } else { 0 }
    }

    /// Ends the waits if the clock was set back. They are short, so that only tries a little sooner.
    fn follow_clock(&mut self, now: Timestamp) {
        if was_set_back(self.latest, now) {
            self.cap = self.cap.map(|(cap, _)| (cap, now));
            self.answers.clear();
            if let Some(outage) = &mut self.outage {
                (outage.probe_at, outage.young_at) = (now, outage.young_at.and(Some(now)));
            }
        }
        self.latest = now;
    }

    pub fn room(&self, now: Timestamp) -> u32 {
        let limit = self.cap.map_or(self.concurrency, |(cap, _)| cap) + self.lead(now);
        limit.saturating_sub(self.in_flight)
    }

    pub fn opening(&mut self, now: Timestamp) -> Opening {
        self.follow_clock(now);
        if let Some((cap, _)) = self.cap.filter(|(_, widen_at)| *widen_at <= now) {
            self.cap = (cap + 1 < self.concurrency).then_some((cap + 1, now + WIDEN_EVERY));
        }
        let room = self.room(now);
        let outage = match &mut self.outage {
            _ if room == 0 => return Opening::Full,
            None => return Opening::Now(Pick::Oldest(room)),
            Some(outage) => outage,
        };
        let probe_at = Some(outage.probe_at).filter(|_| !outage.is_probing);
        match (probe_at, outage.young_at) {
            (Some(at), _) if at <= now => Opening::Now(Pick::Oldest(1)),
            (_, Some(at)) if at <= now => {
                outage.young_at = Some(now + BETWEEN_YOUNG);
                Opening::Now(Pick::Youngest)
            }
            (probe_at, young_at) => {
                probe_at.into_iter().chain(young_at).min().map_or(Opening::Full, Opening::At)
            }
        }
    }

    pub fn start(&mut self, pick: Pick, now: Timestamp) -> Started {
        self.in_flight += 1;
        let probed = self.outage.as_mut().filter(|_| matches!(pick, Pick::Oldest(_)));
        let is_probe = probed.map(|outage| outage.is_probing = true).is_some();
        Started { at: now, is_probe, is_ahead: self.in_flight > self.concurrency }
    }

    pub fn learn(&mut self, subject: &str, started: Started, health: Health, now: Timestamp) {
        self.follow_clock(now);
        let began = started.at.min(now);
        let probe_after = |probes| PROBES.retry_at(probes, began).unwrap_or(began);
        let has_just_answered = self.answers.front().is_some_and(|&at| now < at + JUST_NOW);
        let under_way = self.in_flight.min(self.concurrency);
        match (health, &mut self.outage) {
            (Health::Unknown, _) => {}
            (Health::Up, _) => {
                (self.suspects, self.outage) = Default::default();
                self.answers.truncate(self.most_ahead);
                self.answers.push_front(now);
            }
            (Health::Down, None) if has_just_answered && under_way > 1 => {
                self.cap = Some((under_way - 1, now + WIDEN_EVERY));
            }
            (_, None) => {
                self.suspects.insert(subject.to_owned());
                if health == Health::Down || self.suspects.len() >= SUSPECTS_FOR_AN_OUTAGE {
                    let young_at = (health != Health::Down).then_some(now + BETWEEN_YOUNG);
                    let probe_at = probe_after(0);
                    self.outage = Some(Outage { probes: 0, probe_at, is_probing: false, young_at });
                    self.cap = None;
                }
            }
            (_, Some(outage)) => {
                if started.is_probe {
                    outage.probes = outage.probes.saturating_add(1);
                    outage.probe_at = probe_after(outage.probes);
                }
                outage.young_at = (health != Health::Down).then(|| outage.young_at.unwrap_or(now));
                if let Health::Doubtful { not_before: Some(time) } = health {
                    let time = time.min(now + LONGEST_PAUSE);
                    outage.probe_at = outage.probe_at.max(time);
                    outage.young_at = outage.young_at.max(Some(time));
                }
            }
        }
    }

    pub fn end(&mut self, started: Started) {
        self.in_flight -= 1;
        if let Some(outage) = self.outage.as_mut().filter(|_| started.is_probe) {
            outage.is_probing = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOUBTFUL: Health = Health::Doubtful { not_before: None };

    fn second(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    fn attempt(lane: &mut Lane, subject: &str, pick: Pick, at: i64, health: Health) {
        let started = lane.start(pick, second(at));
        lane.learn(subject, started, health, second(at));
        lane.end(started);
    }

    fn in_doubt() -> Lane {
        let mut lane = Lane::new(8, 0);
        for subject in ["a", "b", "c", "d", "e"] {
            attempt(&mut lane, subject, Pick::Oldest(1), 0, DOUBTFUL);
        }
        lane
    }

    #[test]
    fn a_lane_that_is_down_gets_one_probe_at_a_time_and_all_at_once_when_it_is_back() {
        let mut lane = Lane::new(8, 0);
        attempt(&mut lane, "a", Pick::Oldest(8), 0, Health::Down);
        assert!(matches!(lane.opening(second(0)), Opening::At(at) if at <= second(1)));
        assert!(matches!(lane.opening(second(1)), Opening::Now(Pick::Oldest(1))));

        let probe = lane.start(Pick::Oldest(1), second(1));
        assert!(matches!(lane.opening(second(99)), Opening::Full));
        lane.learn("b", probe, Health::Up, second(1));
        lane.end(probe);

        assert!(matches!(lane.opening(second(1)), Opening::Now(Pick::Oldest(8))));
    }

    #[test]
    fn a_lane_claims_ahead_only_while_it_is_quick_and_well() {
        let mut lane = Lane::new(8, 20);
        (0..30).for_each(|_| attempt(&mut lane, "a", Pick::Oldest(8), 0, Health::Up));
        assert!(matches!(lane.opening(second(0)), Opening::Now(Pick::Oldest(28))));
        assert!(matches!(lane.opening(second(1)), Opening::Now(Pick::Oldest(8))));

        let mut claimed = Vec::from_iter((0..28).map(|_| lane.start(Pick::Oldest(28), second(0))));
        assert_eq!(claimed.iter().filter(|started| started.is_ahead).count(), 20);
        lane.learn("b", claimed[0], Health::Down, second(0));
        claimed.drain(..).for_each(|started| lane.end(started));
        assert!(matches!(lane.opening(second(0)), Opening::Now(Pick::Oldest(7))));
    }

    #[test]
    fn one_subject_that_keeps_failing_is_no_outage() {
        let mut lane = Lane::new(8, 0);
        (0..20).for_each(|at| attempt(&mut lane, "a", Pick::Oldest(8), at, DOUBTFUL));
        assert!(!lane.is_down());
    }

    #[test]
    fn in_doubt_neither_young_jobs_nor_probes_starve_the_other() {
        let (mut lane, mut picks) = (in_doubt(), Vec::new());
        for at in 1..=100 {
            while let Opening::Now(pick) = lane.opening(second(at)) {
                attempt(&mut lane, "any", pick, at, DOUBTFUL);
                picks.push(pick);
            }
        }
        let young = picks.iter().filter(|pick| matches!(pick, Pick::Youngest)).count();
        assert_eq!(young, 100);
        assert!((22..=28).contains(&(picks.len() - young)), "{} probes", picks.len() - young);
    }

    #[test]
    fn in_doubt_a_probe_that_stalls_does_not_keep_young_jobs_back() {
        let mut lane = in_doubt();
        lane.start(Pick::Oldest(1), second(1));
        assert!(matches!(lane.opening(second(1)), Opening::Now(Pick::Youngest)));
        assert!(matches!(lane.opening(second(1)), Opening::At(at) if at == second(2)));
    }

    #[test]
    fn in_doubt_a_retry_after_pauses_the_whole_lane_for_up_to_half_a_minute() {
        let mut lane = in_doubt();
        attempt(
            &mut lane,
            "f",
            Pick::Youngest,
            1,
            Health::Doubtful { not_before: Some(second(999)) },
        );
        assert!(matches!(lane.opening(second(2)), Opening::At(at) if at == second(31)));
    }

    #[test]
    fn a_connection_that_is_refused_while_others_work_narrows_the_lane_for_a_while() {
        let mut lane = Lane::new(8, 0);
        attempt(&mut lane, "a", Pick::Oldest(8), 0, Health::Up);
        let working = [(); 3].map(|()| lane.start(Pick::Oldest(8), second(0)));

        attempt(&mut lane, "b", Pick::Oldest(8), 0, Health::Down);

        working.into_iter().for_each(|started| lane.end(started));
        assert!(matches!(lane.opening(second(1)), Opening::Now(Pick::Oldest(3))));
        assert!(matches!(lane.opening(second(10)), Opening::Now(Pick::Oldest(4))));
    }
}
