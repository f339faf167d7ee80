//! A person's language, time zone and quiet hours.

use axum::{
    Form,
    http::StatusCode,
    response::{Redirect, Response},
};
use jiff::civil::Time;
use lasthop_serve::problem::Problem;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{manage, visitor::Visitor};
use crate::{
    error::Result,
    people::{Person, Preferences},
    quiet_hours::{QuietHours, read_typed_time},
    watches::{self, Watch},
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
    locale: String,
    time_zone: String,
    quiet_from: String,
    quiet_until: String,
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

/// Those of a profile, which hold until the person sets their own.
async fn usual_quiet_hours(visitor: &Visitor) -> Result<Option<QuietHours>> {
    let watcher = visitor.visit.watcher();
    let of =
        |watch: &Watch| watcher.sources.get(watch.topic.source.as_str())?.profile.rules.quiet_hours;
    let watches = watches::of_person(&watcher.database, visitor.person.id.as_str()).await?;
    let usual = watches.iter().find_map(of).or(watcher.direct_profile.rules.quiet_hours);
    Ok(usual.filter(|_| visitor.person.time_zone.is_some()))
}

pub async fn save(visitor: Visitor, Form(settings): Form<Settings>) -> Result<Response, Problem> {
    let refuse = async |message, field| {
        let more = json!({"error": {"message": message, "field": field}, "settings": settings});
        manage::page(&visitor, StatusCode::UNPROCESSABLE_ENTITY, more).await
    };
    let Settings { locale, time_zone, quiet_from, quiet_until } = &settings;
    let quiet_hours = match (read_typed_time(quiet_from), read_typed_time(quiet_until)) {
        _ if quiet_from.trim().is_empty() && quiet_until.trim().is_empty() => {
            usual_quiet_hours(&visitor).await?.map(|_| QuietHours::NONE)
        }
        (None, _) => return refuse("preferences.needs-both", "quiet_from").await,
        (_, None) => return refuse("preferences.needs-both", "quiet_until").await,
        (from, until) if from == until => {
            return refuse("preferences.same-time", "quiet_until").await;
        }
        _ if time_zone.is_empty() => {
            return refuse("preferences.needs-time-zone", "time_zone").await;
        }
        (Some(from), Some(until)) => Some(QuietHours { from, until }),
    };
    let given = |text: &String| Some(Some(text.clone()).filter(|text| !text.is_empty()));
    let preferences = Preferences {
        locale: given(locale),
        time_zone: given(time_zone),
        quiet_hours: Some(quiet_hours),
    };
    visitor.visit.watcher().change_preferences(&visitor.person.id, preferences).await?;
    Ok(visitor.back("saved"))
}

#[derive(Deserialize)]
pub struct Choice {
    locale: String,
}

pub async fn choose_language(
    visitor: Visitor,
    Form(choice): Form<Choice>,
) -> Result<Redirect, Problem> {
    let preferences = Preferences { locale: Some(Some(choice.locale)), ..Preferences::default() };
    visitor.visit.watcher().change_preferences(&visitor.person.id, preferences).await?;
    Ok(Redirect::to(&visitor.path))
}
