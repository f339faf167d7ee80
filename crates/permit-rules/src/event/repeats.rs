//! Turns one occasion into a series.

use jiff::{
    ToSpan,
    civil::{Date, Weekday},
};

use crate::{
    event::{Period, Plan},
    refusal::Refusal,
    town::Town,
    words::Value,
};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// As the applicant has typed it. Whatever is empty was left out.
#[derive(Default)]
pub struct Repeats {
    /// The last day on which an occasion may start.
    pub until: String,
    /// By default, that of the first occasion.
    pub weekdays: Vec<String>,
    pub leave_out: Vec<String>,
}

impl Repeats {
    /// `plan` has the first occasion, whose hours the others keep by the town's clocks.
    pub fn of(&self, plan: &Plan, town: &Town) -> Result<Plan, Refusal> {
        let first = plan.first();
        let weekdays = self.weekdays.iter().map(|typed| read_weekday(typed, town)).collect();
        let (until, mut weekdays): (_, Vec<_>) =
            Refusal::both(self.last_day(first.day(town)), weekdays)?;
        if weekdays.is_empty() {
            weekdays.push(first.day(town).weekday());
        }
        let days = first.day(town).series(1.day()).skip(1).take_while(|&day| day <= until);
        let later = days.filter(|day| weekdays.contains(&day.weekday()));
        let all = [first].into_iter().chain(later.map(|day| first.on(day, town))).collect();
        plan.moved_to(without(all, &self.leave_out, town)?, town)
    }

    fn last_day(&self, first: Date) -> Result<Date, Refusal> {
        match self.until.trim() {
            "" if self.weekdays.is_empty() => Ok(first),
            "" => Err(refusal!("refusal.weekdays-alone")),
            typed => match read_day("repeat_until", typed)? {
                until if until < first => Err(refusal!("refusal.repeats-backwards", first)),
                until if until > first + 1.year() => Err(refusal!("refusal.over-a-year")),
                until => Ok(until),
            },
        }
    }
}

/// A date that is none of the occasions' is most likely mistyped, and is refused.
pub(super) fn without(
    mut occasions: Vec<Period>,
    leave_out: &[String],
    town: &Town,
) -> Result<Vec<Period>, Refusal> {
    let days = read_days("leave_out", leave_out)?;
    let own = Vec::from_iter(occasions.iter().map(|it| it.day(town)));
    if let Some(&day) = days.iter().find(|day| !own.contains(day)) {
        return Err(refusal!("refusal.no-such-occasion", day));
    }
    occasions.retain(|it| !days.contains(&it.day(town)));
    Ok(occasions)
}

pub(super) fn read_days(name: &'static str, typed: &[String]) -> Result<Vec<Date>, Refusal> {
    typed.iter().map(|day| read_day(name, day)).collect()
}

/// Of a date and a time, it takes the date.
pub(super) fn read_day(name: &'static str, typed: &str) -> Result<Date, Refusal> {
    let day = typed.trim().trim_end_matches('Z').parse::<Date>().ok();
    let day = day.filter(|day| (2000..3000).contains(&day.year()));
    day.ok_or_else(|| refusal!("refusal.unreadable-day", name = Value::Field(name)))
}

/// Its number from 1 for Monday, or the start of its name in English or in a language of the town.
fn read_weekday(typed: &str, town: &Town) -> Result<Weekday, Refusal> {
    let name = typed.trim().to_lowercase();
    let name = name.trim_end_matches('.');
    let all = || (1..=7).filter_map(|number| Weekday::from_monday_one_offset(number).ok());
    let begins = |full: &str| name.len() > 1 && full.starts_with(name.trim_end_matches('s'));
    let in_english = |day: &Weekday| {
        name == day.to_monday_one_offset().to_string()
            || begins(WEEKDAYS[day.to_monday_zero_offset() as usize])
    };
    let in_another = |day: &Weekday| {
        let date = Date::constant(2024, 1, 1).nth_weekday(1, *day).unwrap_or_default();
        town.wording.languages().any(|it| begins(&it.formats.weekday(date)[0].to_lowercase()))
    };
    let only = |found: Vec<Weekday>| (found.len() == 1).then(|| found[0]);
    let found = only(all().filter(in_english).collect());
    found.or_else(|| only(all().filter(in_another).collect())).ok_or_else(|| {
        refusal!("refusal.no-such-weekday", typed = String::from_iter(typed.chars().take(20)))
    })
}
