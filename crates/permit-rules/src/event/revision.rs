//! What someone wants changed in a plan.

use jiff::Timestamp;

use super::{
    plan::read_attendees,
    repeats::{read_day, read_days, without},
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
    /// Every occasion that is still to come gets the new hours, and the new day of the week.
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

    pub fn is_for_one_date(&self) -> bool {
        self.occasion.as_deref().is_some_and(|it| read_day("occasion", it).is_ok())
    }

    /// A date that is none of the `known` ones is most likely mistyped.
    pub fn check_left_out(
        &self,
        known: impl Iterator<Item = Period>,
        town: &Town,
    ) -> Result<(), Refusal> {
        without(known.collect(), &self.leave_out, town).map(drop)
    }

    /// With no `occasion`, the times are for the occasion that is nearest to them. New hours on the
    /// next one's own day are for all that follow too.
    fn moved(&self, plan: &Plan, town: &Town, now: Timestamp) -> Result<Vec<Period>, Refusal> {
        let mut all = Vec::from_iter(plan.occasions());
        let Some(typed) = self.starts_at.as_ref().or(self.ends_at.as_ref()) else { return Ok(all) };
        let on = |day| all.iter().position(|it| it.day(town) == day);
        let next = all.iter().position(|it| it.ends_at > now).unwrap_or(all.len() - 1);
        let new_day = read_day("starts_at", typed).ok();
        let of_that_day = new_day.and_then(on);
        let distance = |&at: &usize| new_day.map(|day| (day - all[at].day(town)).get_days().abs());
        let nearest = of_that_day.or((next..all.len()).min_by_key(distance)).unwrap_or(next);
        let (at, is_for_all) = match self.occasion.as_deref().map(str::trim) {
            None | Some("") => (nearest, of_that_day == Some(next) && all[next].starts_at > now),
            Some(name) if name.eq_ignore_ascii_case(Self::ALL) => (nearest, true),
            Some(day) => {
                let day = read_day("occasion", day)?;
                let is_moved = |&at: &usize| self.times(all[at], town) == Ok(all[at]);
                let at = on(day).or(of_that_day.filter(is_moved));
                (at.ok_or_else(|| refusal!("refusal.no-such-occasion", day))?, false)
            }
        };
        let wanted = self.times(all[at], town)?;
        if is_for_all && plan.is_repeated() && (wanted != all[at] || self.occasion.is_some()) {
            let later_by = wanted.day(town) - all[at].day(town);
            for occasion in all.iter_mut().filter(|it| it.starts_at > now) {
                *occasion = wanted.on(occasion.day(town).saturating_add(later_by), town);
            }
        } else {
            all[at] = wanted;
        }
        Ok(all)
    }

    /// A start alone leaves the end of a longer occasion where it is. Otherwise the end goes to the new
    /// day with it, and a bare date keeps the hours.
    fn times(&self, old: Period, town: &Town) -> Result<Period, Refusal> {
        let mut starts_at = self.starts_at.clone().unwrap_or_else(|| town.rfc3339(old.starts_at));
        let ends_at = self.ends_at.clone().unwrap_or_else(|| {
            let (first, last) = old.first_and_last_day(town);
            let day = read_day("starts_at", &starts_at).unwrap_or(first);
            if starts_at.trim() == day.to_string() {
                starts_at = town.rfc3339(old.on(day, town).starts_at);
            }
            town.rfc3339(if first < last && day <= last { old } else { old.on(day, town) }.ends_at)
        });
        Period::read_as(["starts_at", "ends_at"], town, &starts_at, &ends_at)
    }
}
