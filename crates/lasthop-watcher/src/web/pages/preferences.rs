//! Saves a person's language, time zone and quiet hours.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{Redirect, Response},
};
use lasthop_profiles::{QuietHours, read_typed_time};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::json;

use super::{
    manage,
    preferences_form::{Settings, usual_quiet_hours},
    visitor::Visitor,
};
use crate::{model::person::Preferences, people::People};

pub async fn save(
    State(people): State<People>,
    visitor: Visitor,
    Form(settings): Form<Settings>,
) -> Result<Response, Problem> {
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
    people.change_preferences(&visitor.person.id, preferences).await?;
    Ok(visitor.back("saved"))
}

#[derive(Deserialize)]
pub struct Choice {
    locale: String,
}

pub async fn choose_language(
    State(people): State<People>,
    visitor: Visitor,
    Form(choice): Form<Choice>,
) -> Result<Redirect, Problem> {
    let preferences = Preferences { locale: Some(Some(choice.locale)), ..Preferences::default() };
    people.change_preferences(&visitor.person.id, preferences).await?;
    Ok(Redirect::to(&visitor.path))
}
