//! Someone who wants a part of the sample town's Market Square, which has 400 m² to use.

use std::ops::Deref;

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Weekday},
};

use super::*;

/// Counted in weeks from the first that every sample permit's notice allows.
pub fn saturday(weeks: i32) -> Date {
    let today = Timestamp::now().in_tz("Europe/Berlin").unwrap().date();
    today.nth_weekday(3, Weekday::Saturday).unwrap() + weeks.weeks()
}

/// The arguments for the hours of a market on that day.
pub fn market_hours(day: Date) -> Value {
    json!({"starts_at": format!("{day}T08:00"), "ends_at": format!("{day}T14:00")})
}

/// The arguments of `select_permit_type`. It costs 0.90 for each square metre and Saturday.
pub fn stand(area_m2: f64, weeks: std::ops::Range<i32>) -> Value {
    let until = saturday(weeks.end - 1);
    let stand = json!({"permit_type": "street_use", "area_m2": area_m2, "repeat_until": until});
    merged(stand, market_hours(saturday(weeks.start)))
}

pub fn merged(mut arguments: Value, more: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

pub struct Trader {
    assistant: Assistant,
    /// The arguments that name the square.
    pub square: Value,
}

impl Deref for Trader {
    type Target = Assistant;

    fn deref(&self) -> &Assistant {
        &self.assistant
    }
}

impl Trader {
    pub async fn at(office: &Office, token: &str) -> Self {
        let assistant = office.connect(Host::agreeing(), Era::Stateless, token).await;
        Self { square: assistant.parcel("Market Square").await, assistant }
    }

    pub async fn ask(&self, plan: Value) -> Value {
        self.succeed("select_permit_type", plan).await;
        self.call("check_eligibility", self.square.clone()).await
    }

    pub async fn book(&self, plan: Value) -> Application {
        self.succeed("select_permit_type", plan).await;
        Application::of(&self.call("commit_location", self.square.clone()).await)
    }

    pub async fn about(&self, application: &Application, tool: &str, arguments: Value) -> Value {
        self.call(tool, merged(arguments, json!({"application_id": application.id}))).await
    }

    pub async fn change(&self, application: &Application, arguments: Value) -> Value {
        self.about(application, "change_application", arguments).await
    }

    /// Files what is missing, agrees and pays.
    pub async fn settle(&self, application: &Application) {
        let status = self.about(application, "check_status", json!({})).await;
        let missing = status["needs"].as_array().into_iter().flatten();
        let missing = Vec::from_iter(missing.filter_map(Value::as_str));
        if !missing.is_empty() {
            assert_eq!(self.file(application, &missing).await["accepted"], true);
        }
        self.about(application, "acknowledge_fees", json!({})).await;
        let paid = self.pay(application, "sandbox_ok").await;
        assert_eq!(paid["paid"], true, "{paid}");
    }

    pub async fn get_permit(&self, office: &Office, plan: Value) -> Application {
        let application = self.book(plan).await;
        self.settle(&application).await;
        office.approve(&application).await;
        application
    }
}
