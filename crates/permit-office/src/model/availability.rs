//! What a citizen is told about a place that is not free: why, and when it is.

use jiff::{SignedDuration, Timestamp, civil::Date};
use permit_rules::{
    Land, Obstacle, Occupation, Period, PermitType, Phrase, Plan, Refusal, Town, Value, phrase,
};

use crate::model::{booking::Booking, ids::ParcelId};

const MOST_REASONS: usize = 10;
const DATES_TAKEN: &str = "refusal.dates-taken";

/// For a plan with one occasion: a reason for each booking that is in the way. None of them names a
/// person.
pub fn reasons(
    (wanted, obstacle): (Occupation, Obstacle),
    bookings: &[Booking],
    parcel_id: &ParcelId,
    town: &Town,
) -> Vec<Phrase> {
    if let Obstacle::Full(left) = obstacle {
        return vec![phrase!("refusal.full", left, period = wanted.period.in_words(town))];
    }
    let reason = |booking: &Booking| {
        let (period, place) = (booking.period.in_words(town), &booking.place);
        match (booking.is_closure(), booking.parcel_id == *parcel_id) {
            (true, true) => phrase!("refusal.closed", period),
            (false, true) => phrase!("refusal.taken", period),
            (true, false) => phrase!("refusal.closed-next-door", period, place),
            (false, false) => phrase!("refusal.taken-next-door", period, place),
        }
    };
    let in_the_way = bookings.iter().filter(|it| it.occupation().excludes(&wanted));
    let mut reasons = Vec::from_iter(in_the_way.map(reason));
    reasons.dedup();
    reasons.truncate(MOST_REASONS);
    reasons
}

/// For a plan with several occasions. It names every one of `days`, so that they can be left out.
pub fn dates_taken(days: Vec<Date>, plan: &Plan) -> Phrase {
    let are_all = days.len() == plan.occasions().count();
    phrase!(
        if are_all { "refusal.all-dates-taken" } else { DATES_TAKEN },
        dates = Value::from_iter(days)
    )
}

/// The dates that a refusal offers to leave out.
pub fn dates_to_leave_out(refusal: &Refusal) -> Vec<Date> {
    let values = refusal.reasons.iter().filter(|it| it.id == DATES_TAKEN).flat_map(|it| &it.values);
    let listed =
        values.flat_map(|(_, value)| if let Value::List(all) = value { &all[..] } else { &[] });
    listed
        .filter_map(|value| if let Value::Date(day) = value { Some(*day) } else { None })
        .collect()
}

/// The period whose bookings [`suggest_dates`] needs.
pub fn searched_period(plan: &Plan, town: &Town, now: Timestamp) -> Period {
    let reach = SignedDuration::from_hours(24 * i64::from(PermitType::SEARCHED_DAYS + 1));
    Period { starts_at: now, ends_at: plan.span(town).ends_at + reach }
}

pub fn suggest_dates(
    permit: &PermitType,
    plan: &Plan,
    (land, parcel_id): (&Land, &ParcelId),
    town: &Town,
    now: Timestamp,
) -> Phrase {
    let is_free = |plan: &Plan| land.is_free(parcel_id.as_str(), &plan.occupations(town));
    let free = permit.nearest_free(plan, is_free, town, now);
    if free.is_empty() {
        return phrase!("refusal.never-free");
    }
    phrase!(
        "refusal.free-dates",
        dates = Value::from_iter(free.iter().map(|it| it.first().day(town)))
    )
}
