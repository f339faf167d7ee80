//! The form's fields, and the request that they make.

use jiff::{Timestamp, civil::Time};
use permit_rules::{Period, Plan, Revision, Town};
use serde_json::{Value, json};

use crate::model::{
    permit::last_minute,
    proposal::ChangeRequest,
    typed::{moment, square_metres, whole_number},
};

const TIMES: [&str; 4] = ["first_day", "from", "last_day", "until"];
const OTHERS: [&str; 5] = ["occasion", "area_m2", "attendees", "q", "parcel_id"];

/// Pairs, because `leave_out` can come several times.
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    /// With what stands. A series has no one time, so those fields are empty.
    pub fn of(plan: &Plan, town: &Town) -> Self {
        let times =
            (!plan.is_repeated()).then(|| TIMES.into_iter().zip(times_of(plan.first(), town)));
        let area = plan.area.map(|area| ("area_m2", area.m2().to_string()));
        let attendees = (plan.attendees > 0).then(|| ("attendees", plan.attendees.to_string()));
        let all = times.into_iter().flatten().chain(area).chain(attendees);
        Self(all.map(|(name, value)| (name.to_owned(), value)).collect())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn view(&self) -> Value {
        let typed =
            TIMES.into_iter().chain(OTHERS).map(|name| (name, self.get(name).unwrap_or_default()));
        let mut view = Value::from_iter(typed);
        view["leave_out"] = json!(Vec::from_iter(self.all("leave_out")));
        view
    }

    pub fn request(&self, plan: &Plan, town: &Town, now: Timestamp) -> ChangeRequest {
        let (starts_at, ends_at) = self.times(plan, town, now).unzip();
        let occasion = self.get("occasion").filter(|_| starts_at.is_some()).map(String::from);
        let revision = Revision {
            starts_at,
            ends_at,
            occasion,
            leave_out: self.all("leave_out").map(String::from).collect(),
            attendees: self.get("attendees").map(whole_number),
            area_m2: self.get("area_m2").map(square_metres),
        };
        ChangeRequest { revision, parcel_id: self.get("parcel_id").map(Into::into) }
    }

    /// `None` if they stay. For a date of a series, what is left empty stays as it is.
    fn times(&self, plan: &Plan, town: &Town, now: Timestamp) -> Option<(String, String)> {
        let typed = TIMES.map(|name| self.get(name));
        let is_chosen = |it: &Period| self.get("occasion") == Some(&it.day(town).to_string());
        let chosen =
            plan.occasions().find(is_chosen).or(plan.occasions().find(|it| it.starts_at > now));
        let old = times_of(chosen.unwrap_or(plan.first()), town);
        let first_day = typed[0].unwrap_or(&old[0]);
        let [from, until] =
            [1, 3].map(|at| typed[at].unwrap_or(if plan.is_repeated() { &old[at] } else { "" }));
        let last_day = typed[2].unwrap_or(first_day);
        let is_same = [first_day, from, last_day, until]
            == [&old[0], &old[1], if old[2].is_empty() { &old[0] } else { &old[2] }, &old[3]];
        (typed != [None; 4] && (plan.is_repeated() || !is_same))
            .then(|| (moment(first_day, from), moment(last_day, until)))
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self.0.iter().filter(move |(key, _)| key == name);
        named.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }
}

/// As the four fields have them. Midnight is empty, and so is a last day that is the first.
fn times_of(occasion: Period, town: &Town) -> [String; 4] {
    let [start, end] = [occasion.starts_at, occasion.ends_at].map(|it| town.local(it).datetime());
    let hour = |time: Time| {
        if time == Time::midnight() { String::new() } else { time.strftime("%R").to_string() }
    };
    let last_day = if end.time() == Time::midnight() {
        town.local(last_minute(occasion)).date()
    } else {
        end.date()
    };
    let last_day = if last_day == start.date() { String::new() } else { last_day.to_string() };
    [start.date().to_string(), hour(start.time()), last_day, hour(end.time())]
}
