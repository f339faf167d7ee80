//! The form for a person's language, time zone and quiet hours, as it is first filled in.

use jiff::civil::Time;
use lasthop_profiles::QuietHours;
use serde::{Deserialize, Serialize};

use super::visitor::Visitor;
use crate::{
    model::{error::Result, person::Person, watch::Watch},
    store::watches,
};

const REGIONS: [&str; 9] = [
    "Africa/",
    "America/",
    "Antarctica/",
    "Asia/",
    "Atlantic/",
    "Australia/",
    "Europe/",
    "Indian/",
    "Pacific/",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub locale: String,
    pub time_zone: String,
    pub quiet_from: String,
    pub quiet_until: String,
}

pub async fn stored(visitor: &Visitor) -> Result<Settings> {
    let person = &visitor.person;
    let hours =
        person.quiet_hours.or(usual_quiet_hours(visitor).await?).filter(|it| it.from != it.until);
    let written =
        |time: Option<Time>| time.map(|it| it.strftime("%H:%M").to_string()).unwrap_or_default();
    Ok(Settings {
        locale: visitor.visit.language(Some(person)).tag.to_owned(),
        time_zone: person.time_zone.clone().unwrap_or_default(),
        quiet_from: written(hours.map(|hours| hours.from)),
        quiet_until: written(hours.map(|hours| hours.until)),
    })
}

pub fn time_zones(person: &Person) -> Vec<String> {
    let zones = jiff::tz::db().available().map(|name| name.to_string());
    let is_listed = |name: &String| {
        name == "UTC"
            || REGIONS.iter().any(|it| name.starts_with(it))
            || person.time_zone.as_ref() == Some(name)
    };
    let mut zones = Vec::from_iter(zones.filter(is_listed));
    zones.sort();
    zones
}

/// A profile's quiet hours, which apply until the person sets their own.
pub async fn usual_quiet_hours(visitor: &Visitor) -> Result<Option<QuietHours>> {
    let reads = &visitor.reads;
    let of =
        |watch: &Watch| reads.sources.get(watch.topic.source.as_str())?.profile.rules.quiet_hours;
    let watches = watches::of_person(&reads.database, &visitor.person.id).await?;
    let usual = watches.iter().find_map(of).or(reads.profiles.direct.rules.quiet_hours);
    Ok(usual.filter(|_| visitor.person.time_zone.is_some()))
}
