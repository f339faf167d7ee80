//! What someone wants changed in a plan.

use jiff::Timestamp;

use super::{
    plan::read_attendees,
    repeats::{read_day, read_days},
};
use crate::{
    event::{Area, Period, Plan},
    refusal::Refusal,
    town::Town,
};

/// As it was typed. Whatever is left out stays as it is.
#[derive(Clone, Default, PartialEq)]
pub struct Revision {
    pub starts_at: Option<String>,
    pub ends_at: Option<String>,
    /// The date of the occasion that gets those times, or [`Self::ALL`].
    pub occasion: Option<String>,
    pub leave_out: Vec<String>,
    pub attendees: Option<i64>,
    pub area_m2: Option<f64>,
}

impl Revision {
    /// Every occasion that is still to come keeps its day, and gets the new hours.
    pub const ALL: &str = "all";

    /// Applied to its own result, it changes nothing more.
    pub fn of(&self, plan: &Plan, town: &Town, now: Timestamp) -> Result<Plan, Refusal> {
        let attendees = self.attendees.map_or(Ok(plan.attendees), read_attendees);
        let area = self.area_m2.map(Area::read).transpose();
        let timed =
            Refusal::both(self.moved(plan, town, now), read_days("leave_out", &self.leave_out));
        let ((mut occasions, left_out), (attendees, area)) =
            Refusal::both(timed, Refusal::both(attendees, area))?;
        occasions.retain(|it| !left_out.contains(&it.day(town)));
        let mut revised = plan.moved_to(occasions, town)?;
        (revised.attendees, revised.area) = (attendees, area.or(plan.area));
        Ok(revised)
    }

    /// With no `occasion`, the times are for the occasion on their day, or else for the next one.
    /// New hours on the next one's own day are for all that follow too.
    fn moved(&self, plan: &Plan, town: &Town, now: Timestamp) -> Result<Vec<Period>, Refusal> {
        let mut all = Vec::from_iter(plan.occasions());
        let Some(typed) = self.starts_at.as_ref().or(self.ends_at.as_ref()) else { return Ok(all) };
        let on = |day| all.iter().position(|it| it.day(town) == day);
        let next = all.iter().position(|it| it.starts_at > now).unwrap_or(all.len() - 1);
        let of_that_day = read_day("starts_at", typed).ok().and_then(on);
        let (at, is_for_all) = match self.occasion.as_deref().map(str::trim) {
            None | Some("") => (of_that_day.unwrap_or(next), of_that_day == Some(next)),
            Some(name) if name.eq_ignore_ascii_case(Self::ALL) => (next, true),
            Some(day) => {
                let day = read_day("occasion", day)?;
                let is_moved = |&at: &usize| self.times(all[at], town) == Ok(all[at]);
                let at = on(day).or(of_that_day.filter(is_moved));
                (at.ok_or_else(|| refusal!("refusal.no-such-occasion", day))?, false)
            }
        };
        let wanted = self.times(all[at], town)?;
        if is_for_all && plan.is_repeated() && (wanted != all[at] || self.occasion.is_some()) {
            all[at..].iter_mut().for_each(|it| *it = wanted.on(it.day(town), town));
        } else {
            all[at] = wanted;
        }
        Ok(all)
    }

    /// A start on another day takes the end with it, unless that is given too.
    fn times(&self, old: Period, town: &Town) -> Result<Period, Refusal> {
        let starts_at = self.starts_at.clone().unwrap_or_else(|| town.rfc3339(old.starts_at));
        let ends_at = self.ends_at.clone().unwrap_or_else(|| {
            let moved = read_day("starts_at", &starts_at).map_or(old, |day| old.on(day, town));
            town.rfc3339(moved.ends_at)
        });
        Period::read_as(["starts_at", "ends_at"], town, &starts_at, &ends_at)
    }
}
