//! A parcel's bookings, laid out as on a wall calendar.

use jiff::{SignedDuration, ToSpan, civil::Date};
use serde_json::{Value, json};

use crate::{
    model::booking::{Booking, Holder},
    web::visit::Visit,
};

const SHOWN: i32 = 4;
const A_MONDAY: Date = Date::constant(2024, 1, 1);

/// Starts at the month of `from`, but no earlier than the current month.
pub fn view(visit: &Visit, bookings: &[Booking], from: Option<Date>) -> Value {
    let (clock, formats) = (&visit.shared.clock, visit.language().formats);
    let today = clock.local(clock.now()).date();
    let first = from.unwrap_or(today).max(today).first_of_month();
    let spans = Vec::from_iter(bookings.iter().map(|Booking { period, holder, .. }| {
        // A booking that ends at midnight takes nothing of the day that then begins.
        let last_moment = period.ends_at - SignedDuration::from_millis(1);
        let days = clock.local(period.starts_at).date()..=clock.local(last_moment).date();
        (days, matches!(holder, Holder::Closure { .. }))
    }));
    let state = |day: Date| {
        let closures = spans.iter().filter(|(days, _)| days.contains(&day)).map(|(_, is)| *is);
        match closures.max() {
            _ if day < today => "past",
            Some(true) => "closed",
            Some(false) => "held",
            None => "free",
        }
    };
    let month = |start: Date| {
        let mut cells = vec![Value::Null; start.weekday().to_monday_zero_offset() as usize];
        let days = start.series(1.day()).take(start.days_in_month() as usize);
        cells.extend(days.map(|day| json!({"day": day.day(), "state": state(day)})));
        cells.resize(cells.len().next_multiple_of(7), Value::Null);
        json!({"name": formats.month_and_year(start), "weeks": Vec::from_iter(cells.chunks(7))})
    };
    json!({
        "months": Value::from_iter(first.series(1.month()).take(SHOWN as usize).map(month)),
        "weekdays": Value::from_iter(A_MONDAY.series(1.day()).take(7).map(|day| json!(formats.weekday(day)))),
        "earlier": (first > today).then(|| first.saturating_sub(SHOWN.months())),
        "later": first.checked_add(SHOWN.months()).ok(),
    })
}
