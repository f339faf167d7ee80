use std::fmt;

use lasthop_wording::Language;

use crate::words::{Audience, Phrase};

const LONGEST_REASON: usize = 2000;

/// Why something cannot be done: every reason, each saying what to change.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Refusal {
    pub reasons: Vec<Phrase>,
}

/// A [`Refusal`] with one reason, which is written as for [`phrase!`](crate::phrase).
#[macro_export]
macro_rules! refusal {
    ($($phrase:tt)+) => { $crate::Refusal::from($crate::phrase!($($phrase)+)) };
}

impl From<Phrase> for Refusal {
    fn from(reason: Phrase) -> Self {
        Self { reasons: vec![reason] }
    }
}

impl Refusal {
    /// Refuses if there is any reason to.
    pub fn if_any(reasons: impl IntoIterator<Item = Phrase>) -> Result<(), Self> {
        let reasons: Vec<_> = reasons.into_iter().collect();
        if reasons.is_empty() { Ok(()) } else { Err(Self { reasons }) }
    }

    /// Refuses for each of the faults that holds.
    pub fn for_each(faults: impl IntoIterator<Item = (bool, Phrase)>) -> Result<(), Self> {
        Self::if_any(faults.into_iter().filter_map(|(holds, reason)| holds.then_some(reason)))
    }

    /// Both values, or the reasons of both.
    pub fn both<A, B>(one: Result<A, Self>, other: Result<B, Self>) -> Result<(A, B), Self> {
        match (one, other) {
            (Ok(one), Ok(other)) => Ok((one, other)),
            (one, other) => {
                let refusals = one.err().into_iter().chain(other.err());
                Err(Self { reasons: refusals.flat_map(|refusal| refusal.reasons).collect() })
            }
        }
    }

    pub fn worded(&self, language: Language, audience: Audience) -> Vec<String> {
        self.reasons.iter().map(|reason| reason.worded(language, audience)).collect()
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.reasons.iter().map(Phrase::to_string)).join(" "))
    }
}

/// A clerk's reason for a step that is not a decision.
pub fn read_reason(typed: &str) -> Result<String, Refusal> {
    let is_fit = (1..=LONGEST_REASON).contains(&typed.trim().chars().count());
    is_fit
        .then(|| typed.trim().to_owned())
        .ok_or_else(|| refusal!("refusal.needs-reason", most = LONGEST_REASON))
}
