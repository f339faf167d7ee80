use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use super::misfit::Misfit;
use crate::{
    event::{
        Area, Attributes, Period, Place, Plan,
        place::{PLAIN, are_plain},
    },
    town::{Town, days::Season},
    words::Phrase,
};

/// A permit type's limits. A limit that is left out does not apply.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    min_notice_days: u16,
    max_notice_days: Option<u16>,
    season: Option<Season>,
    /// These two are for each occasion.
    min_hours: u16,
    max_hours: Option<u16>,
    /// In a row.
    max_days: Option<usize>,
    pub max_occasions: Option<usize>,
    /// Counts the days of setting up and of taking down together.
    pub max_setup_days: Option<u16>,
    max_attendees: Option<u32>,
    /// These two are for the parcel.
    min_area_m2: u32,
    max_area_m2: Option<u32>,
    min_area_per_attendee_m2: u32,
    /// These two are for the area that the applicant states.
    min_used_m2: u32,
    max_used_m2: Option<u32>,
    /// Attributes that the parcel must have, and must not have.
    only_on: Attributes,
    not_on: Attributes,
}

impl Rules {
    pub fn counts_attendees(&self) -> bool {
        self.max_attendees.is_some() || self.min_area_per_attendee_m2 > 0
    }

    pub fn counts_used_area(&self) -> bool {
        self.max_used_m2.is_some() || self.min_used_m2 > 0
    }

    /// What is wrong with the plan, whenever it is applied for and wherever it might take place.
    pub fn against_plan(&self, plan: &Plan, town: &Town) -> Vec<Phrase> {
        let days = Vec::from_iter(plan.days(town).into_iter().map(|(date, _)| date));
        let in_a_row = days.chunk_by(|day, next| *next <= *day + 1.day()).map(<[_]>::len).max();
        let (in_a_row, occasions) = (in_a_row.unwrap_or(0), plan.occasions().count());
        let hours = |count: u16| SignedDuration::from_hours(count.into());
        let mut lengths = plan.occasions().map(|it| it.length());
        let too_short = lengths.clone().find(|&length| length < hours(self.min_hours));
        let too_long =
            self.max_hours.and_then(|most| Some((lengths.find(|&it| it > hours(most))?, most)));
        let is_missed = |season: &&Season| !days.iter().all(|&date| season.contains(date));
        let (working_days, people) = (plan.setup_days + plan.takedown_days, plan.attendees);

        let reasons = [
            self.season.as_ref().filter(is_missed).map(Season::as_reason),
            too_short.map(|it| {
                phrase!("refusal.too-short", length = format!("{it:#}"), least = self.min_hours)
            }),
            too_long
                .map(|(it, most)| phrase!("refusal.too-long", length = format!("{it:#}"), most)),
            (self.max_days.filter(|&most| in_a_row > most))
                .map(|most| phrase!("refusal.too-many-days", days = in_a_row, most)),
            (self.max_occasions.filter(|&most| occasions > most))
                .map(|most| phrase!("refusal.too-many-occasions", occasions, most)),
            (self.max_setup_days.filter(|&most| working_days > most))
                .map(|most| phrase!("refusal.too-many-setup-days", days = working_days, most)),
            (self.max_attendees.filter(|&most| people > most))
                .map(|most| phrase!("refusal.too-many-people", most, people)),
        ];
        reasons
            .into_iter()
            .flatten()
            .chain(plan.area.and_then(|it| self.against_used(it)))
            .collect()
    }

    fn against_used(&self, area: Area) -> Option<Phrase> {
        if area < Area::whole(self.min_used_m2.into()) {
            return Some(phrase!("refusal.uses-too-little", area, least = self.min_used_m2));
        }
        let most = self.max_used_m2.filter(|&most| area > Area::whole(most.into()))?;
        Some(phrase!("refusal.uses-too-much", area, most))
    }

    /// For the `new` occasions of a plan, in order. The least notice counts to the first day of
    /// setting up, and a day from `announced` on has had its notice already.
    pub fn against_notice(
        &self,
        plan: &Plan,
        new: &[Period],
        announced: Option<Date>,
        town: &Town,
        now: Timestamp,
    ) -> Vec<Phrase> {
        let Some((first, last)) = new.first().zip(new.last()) else { return Vec::new() };
        let day_in = |days: u16| town.local(now).date().saturating_add(i32::from(days).days());
        let (least, mut reasons) = (self.min_notice_days, Vec::new());
        let earliest = day_in(least.saturating_add(plan.setup_days));
        let earliest = announced.map_or(earliest, |day| day.min(earliest));

        if first.day(town) < earliest || plan.held(*first, town).starts_at <= now {
            reasons.push(match least {
                0 => phrase!("refusal.in-the-past"),
                _ => phrase!("refusal.too-soon", least, earliest),
            });
        }
        if let Some(most) = self.max_notice_days.filter(|&most| last.day(town) > day_in(most)) {
            let id = if plan.is_repeated() {
                "refusal.repeats-too-far"
            } else {
                "refusal.too-far-ahead"
            };
            reasons.push(phrase!(id, most, latest = day_in(most)));
        }
        reasons
    }

    /// A search checks thousands of parcels, so no reason is put into words yet.
    pub fn against_size(&self, plan: &Plan, place: &Place) -> impl Iterator<Item = Misfit<'_>> {
        let (people, area) = (plan.attendees, place.area_m2);
        let room = i64::from(self.min_area_per_attendee_m2) * i64::from(people);
        let for_people = plan.area.filter(|_| plan.is_shared).unwrap_or(Area::whole(area));
        let usable = plan.room_on(place);
        let by_size = [
            (area < self.min_area_m2.into()).then_some(Misfit::TooSmall(self.min_area_m2)),
            self.max_area_m2.filter(|&most| area > most.into()).map(Misfit::TooLarge),
            (for_people < Area::whole(room)).then_some(Misfit::Crowded {
                people,
                room,
                area: for_people,
            }),
            plan.area
                .filter(|&it| it > Area::whole(usable))
                .map(|area| Misfit::NoRoom { area, usable }),
        ];
        by_size.into_iter().flatten()
    }

    pub fn against_attributes(&self, place: &Place) -> impl Iterator<Item = Misfit<'_>> {
        let lacked = (self.only_on.iter())
            .filter(|(name, wanted)| place.is_a_column(name) && !place.has(name, wanted));
        let barred = self.not_on.iter().filter(|(name, barred)| place.has(name, barred));
        (lacked.map(|(name, wanted)| Misfit::Lacks(name, wanted)))
            .chain(barred.map(|(name, _)| Misfit::Has(name)))
    }

    /// Each rule that names a column of the register, with that name.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let only_on = self.only_on.keys().map(|name| ("only_on", name.as_str()));
        only_on.chain(self.not_on.keys().map(|name| ("not_on", name.as_str())))
    }

    /// The rule that nothing could meet, and why.
    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        let faults = [
            (
                self.max_notice_days.is_some_and(|most| most < self.min_notice_days),
                ("max_notice_days", "it is below min_notice_days, so no date would do"),
            ),
            (
                self.max_hours.is_some_and(|most| most < self.min_hours),
                ("max_hours", "it is below min_hours, so no event would do"),
            ),
            (
                self.max_occasions == Some(0),
                ("max_occasions", "give 1 for a permit with no repeats"),
            ),
            (
                self.max_area_m2.is_some_and(|most| most < self.min_area_m2),
                ("max_area_m2", "it is below min_area_m2, so no place would do"),
            ),
            (
                self.max_used_m2.is_some_and(|most| most < self.min_used_m2),
                ("max_used_m2", "it is below min_used_m2, so no area would do"),
            ),
            (!are_plain(&self.only_on), ("only_on", PLAIN)),
            (!are_plain(&self.not_on), ("not_on", PLAIN)),
        ];
        faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
    }
}
