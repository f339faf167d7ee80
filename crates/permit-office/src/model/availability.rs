//! What a citizen is told about a place that is not free: why, and when it is.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Period, PermitType, Plan, Town};

use crate::model::{booking::Booking, ids::ParcelId};

const MOST_REASONS: usize = 10;

/// A reason for each booking that is in the way. None of them names a person.
pub fn reasons(in_the_way: &[Booking], wanted: &ParcelId, town: &Town) -> Vec<String> {
    let reason = |booking: &Booking| {
        let state = if booking.is_closure() { "closed" } else { "taken" };
        let (period, place) = (booking.period.in_words(town), &booking.place);
        if booking.parcel_id == *wanted {
            format!("This place is {state} {period}.")
        } else {
            format!("This place is {state} {period}, because it shares land with {place}.")
        }
    };
    in_the_way.iter().take(MOST_REASONS).map(reason).collect()
}

/// The period whose bookings [`suggest_dates`] needs.
pub fn searched_period(plan: &Plan, town: &Town, now: Timestamp) -> Period {
    let reach = SignedDuration::from_hours(24 * i64::from(PermitType::SEARCHED_DAYS + 1));
    Period { starts_at: now, ends_at: plan.held(town).ends_at + reach }
}

pub fn suggest_dates(
    permit: &PermitType,
    plan: &Plan,
    bookings: &[Booking],
    town: &Town,
    now: Timestamp,
) -> String {
    let taken = Vec::from_iter(bookings.iter().map(|booking| booking.period));
    let free = permit.nearest_free(plan, &taken, town, now);
    let dates = Vec::from_iter(free.iter().map(|it| town.local(it.starts_at).date().to_string()));
    match dates[..] {
        [] => "It is not free at those hours on any other day that this permit allows. Choose another place.".into(),
        _ => format!(
            "The nearest free dates to start on, at the same hours, are: {}.",
            dates.join(", ")
        ),
    }
}
