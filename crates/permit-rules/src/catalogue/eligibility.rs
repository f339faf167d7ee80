use jiff::{SignedDuration, Timestamp, ToSpan};
use serde::Deserialize;

use crate::{
    event::{Attributes, Place, Plan, place::choices},
    town::{Town, days::Season},
    words::{Phrase, Value},
};

/// A permit type's limits. A limit that is left out does not apply.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    min_notice_days: u16,
    max_notice_days: Option<u16>,
    season: Option<Season>,
    min_hours: u16,
    max_hours: Option<u16>,
    max_days: Option<usize>,
    /// Counts the days of setting up and of taking down together.
    pub max_setup_days: Option<u16>,
    max_attendees: Option<u32>,
    min_area_m2: u32,
    max_area_m2: Option<u32>,
    min_area_per_attendee_m2: u32,
    /// Attributes that the parcel must have, and must not have.
    only_on: Attributes,
    not_on: Attributes,
}

impl Rules {
    /// What is wrong with the plan, wherever it might take place.
    pub fn against_plan(&self, plan: &Plan, town: &Town, now: Timestamp) -> Vec<Phrase> {
        let mut reasons = self.against_notice(plan, town, now);
        let (days, hours) =
            (plan.days(town), |count: u16| SignedDuration::from_hours(count.into()));
        let length = || format!("{:#}", plan.length());
        let is_missed = |season: &&Season| !days.iter().all(|&(date, _)| season.contains(date));

        if let Some(season) = self.season.as_ref().filter(is_missed) {
            reasons.push(season.as_reason());
        }
        if plan.length() < hours(self.min_hours) {
            reasons.push(phrase!("refusal.too-short", length = length(), least = self.min_hours));
        }
        if let Some(most) = self.max_hours.filter(|&most| plan.length() > hours(most)) {
            reasons.push(phrase!("refusal.too-long", length = length(), most));
        }
        if let Some(most) = self.max_days.filter(|&most| days.len() > most) {
            reasons.push(phrase!("refusal.too-many-days", days = days.len(), most));
        }
        let working_days = plan.setup_days + plan.takedown_days;
        if let Some(most) = self.max_setup_days.filter(|&most| working_days > most) {
            reasons.push(phrase!("refusal.too-many-setup-days", days = working_days, most));
        }
        if let Some(most) = self.max_attendees.filter(|&most| plan.attendees > most) {
            reasons.push(phrase!("refusal.too-many-people", most, people = plan.attendees));
        }
        reasons
    }

    /// The least notice counts to the first day of setting up.
    fn against_notice(&self, plan: &Plan, town: &Town, now: Timestamp) -> Vec<Phrase> {
        let mut reasons = Vec::new();
        let (day, least) = (town.local(plan.starts_at).date(), self.min_notice_days);
        let day_in = |days: u16| town.local(now).date().saturating_add(i32::from(days).days());
        let earliest = day_in(least.saturating_add(plan.setup_days));

        if day < earliest || plan.held(town).starts_at <= now {
            reasons.push(match least {
                0 => phrase!("refusal.in-the-past"),
                _ => phrase!("refusal.too-soon", least, earliest),
            });
        }
        if let Some(most) = self.max_notice_days.filter(|&most| day > day_in(most)) {
            reasons.push(phrase!("refusal.too-far-ahead", most, latest = day_in(most)));
        }
        reasons
    }

    /// What is wrong with the place. A search checks thousands of parcels, so no reason is put into
    /// words yet.
    pub fn against_place(&self, plan: &Plan, place: &Place) -> impl Iterator<Item = Misfit<'_>> {
        self.against_size(plan, place.area_m2).chain(self.against_attributes(place))
    }

    pub fn against_size(&self, plan: &Plan, area: i64) -> impl Iterator<Item = Misfit<'_>> {
        let people = plan.attendees;
        let room = i64::from(self.min_area_per_attendee_m2) * i64::from(people);
        let by_size = [
            (area < self.min_area_m2.into()).then_some(Misfit::TooSmall(self.min_area_m2)),
            self.max_area_m2.filter(|&most| area > most.into()).map(Misfit::TooLarge),
            (area < room).then_some(Misfit::Crowded { people, room }),
        ];
        by_size.into_iter().flatten()
    }

    pub fn against_attributes(&self, place: &Place) -> impl Iterator<Item = Misfit<'_>> {
        let unknown = self.columns().filter(|(_, name)| !place.is_a_column(name));
        let lacked = (self.only_on.iter())
            .filter(|(name, wanted)| place.is_a_column(name) && !place.has(name, wanted));
        let barred = self.not_on.iter().filter(|(name, barred)| place.has(name, barred));
        (lacked.map(|(name, wanted)| Misfit::Lacks(name, wanted)))
            .chain(barred.map(|(name, _)| Misfit::Has(name)))
            .chain(unknown.map(|(_, name)| Misfit::UnknownColumn(name)))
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
                self.max_area_m2.is_some_and(|most| most < self.min_area_m2),
                ("max_area_m2", "it is below min_area_m2, so no place would do"),
            ),
            (!is_plain(&self.only_on), ("only_on", PLAIN)),
            (!is_plain(&self.not_on), ("not_on", PLAIN)),
        ];
        faults.into_iter().find_map(|(holds, fault)| holds.then_some(fault))
    }
}

const PLAIN: &str = "give each attribute a value or a list of them, such as kind = [\"park\"]";

fn is_plain(attributes: &Attributes) -> bool {
    let is_one = |value: &serde_json::Value| !value.is_array() && !value.is_object();
    attributes.values().all(|wanted| match wanted.as_array() {
        Some(list) => !list.is_empty() && list.iter().all(is_one),
        None => is_one(wanted),
    })
}

pub(crate) enum Misfit<'a> {
    TooSmall(u32),
    TooLarge(u32),
    Crowded {
        people: u32,
        room: i64,
    },
    Lacks(&'a str, &'a serde_json::Value),
    Has(&'a str),
    /// A rule names a column that the register lacks, most likely by a typo. The place is refused,
    /// since the rule may have been meant to bar it.
    UnknownColumn(&'a str),
}

impl Misfit<'_> {
    pub fn as_reason(&self, place: &Place) -> Phrase {
        let area = place.area_m2;
        let own = |name| {
            place
                .attribute(name)
                .map_or_else(|| phrase!("refusal.not-recorded").into(), Value::from)
        };
        match *self {
            Self::TooSmall(least) => phrase!("refusal.place-too-small", least, area),
            Self::TooLarge(most) => phrase!("refusal.place-too-large", most, area),
            Self::Crowded { people, room } => phrase!("refusal.crowded", people, room, area),
            Self::Lacks(name, wanted) => {
                let either = |one: Value, other| phrase!("refusal.either", one, other).into();
                let wanted = choices(wanted).map(Value::from).reduce(either);
                let wanted = wanted.expect("the catalogue was checked");
                phrase!("refusal.place-lacks", name, wanted, own = own(name))
            }
            Self::UnknownColumn(name) => phrase!("refusal.unknown-column", name),
            Self::Has(name) => phrase!("refusal.place-has", name, own = own(name)),
        }
    }
}
