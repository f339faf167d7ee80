//! What a clerk types to close a parcel.

use jiff::Timestamp;
use permit_rules::{Period, Refusal, Town, phrase};

const LONGEST_REASON: usize = 200;

pub struct NewClosure<'a> {
    pub period: Period,
    pub reason: &'a str,
}

impl<'a> NewClosure<'a> {
    /// A refusal names every fault at once.
    pub fn read(
        from: &str,
        until: &str,
        reason: &'a str,
        town: &Town,
        now: Timestamp,
    ) -> Result<Self, Refusal> {
        let reason = reason.trim();
        let is_fit = (1..=LONGEST_REASON).contains(&reason.chars().count());
        let unfit = (!is_fit || reason.contains(char::is_control))
            .then(|| phrase!("refusal.closure-reason", most = LONGEST_REASON));
        let period = Period::read(town, from, until).and_then(|period| {
            let is_over = period.ends_at <= now;
            Refusal::if_any(is_over.then(|| phrase!("refusal.period-is-over"))).map(|()| period)
        });
        let (period, ()) = Refusal::both(period, Refusal::if_any(unfit))?;
        Ok(Self { period, reason })
    }
}
