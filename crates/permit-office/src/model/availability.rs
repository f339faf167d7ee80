//! What a citizen is told about a place that is not free: why, and when it is.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Period, PermitType, Phrase, Plan, Town, phrase};

use crate::model::{booking::Booking, ids::ParcelId};

const MOST_REASONS: usize = 10;

/// A reason for each booking that is in the way. None of them names a person.
pub fn reasons(in_the_way: &[Booking], wanted: &ParcelId, town: &Town) -> Vec<Phrase> {
    let reason = |booking: &Booking| {
        let (period, place) = (booking.period.in_words(town), &booking.place);
        match (booking.is_closure(), booking.parcel_id == *wanted) {
            (true, true) => phrase!("refusal.closed", period),
            (false, true) => phrase!("refusal.taken", period),
            (true, false) => phrase!("refusal.closed-next-door", period, place),
            (false, false) => phrase!("refusal.taken-next-door", period, place),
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
) -> Phrase {
    let taken = Vec::from_iter(bookings.iter().map(|booking| booking.period));
    let free = permit.nearest_free(plan, &taken, town, now);
    if free.is_empty() {
        return phrase!("refusal.never-free");
    }
    let dates = free.iter().map(|it| town.local(it.starts_at).date());
    phrase!("refusal.free-dates", dates = permit_rules::Value::from_iter(dates))
}
