//! Shared permits on a square with two pitches in it, whatever is asked for in whatever order.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Area, Land, Obstacle, Occupation, Period};
use proptest::{collection::vec, option, prelude::*};

use crate::{now, seeded};

/// Each with its area and its usable area. The pitches lie in the square, apart from each other.
const PARCELS: [(&str, i64, i64); 3] = [("square", 1000, 60), ("east", 40, 40), ("west", 30, 25)];
const HOURS: i64 = 12;

fn square() -> Land {
    let mut land = Land::default();
    for (id, area_m2, usable_m2) in PARCELS {
        land.measure(id.into(), area_m2, usable_m2);
    }
    for pitch in ["east", "west"] {
        land.overlap("square".into(), pitch.into());
        land.overlap(pitch.into(), "square".into());
    }
    land
}

fn hour(number: i64) -> Timestamp {
    now() + SignedDuration::from_hours(number)
}

fn occupation(from: i64, until: i64, m2: Option<i64>) -> Occupation {
    let period = Period { starts_at: hour(from), ends_at: hour(until) };
    Occupation { period, area: m2.map(Area::whole) }
}

/// Counts hour by hour, with nothing of the code under test.
fn all_fit(booked: &[(usize, Occupation)]) -> bool {
    (0..2 * HOURS).map(hour).all(|at| {
        let is_on =
            |it: &&(usize, Occupation)| (it.1.period.starts_at..it.1.period.ends_at).contains(&at);
        let on = Vec::from_iter(booked.iter().filter(is_on));
        let rivals =
            |parcel| on.iter().filter(|it| it.0 == parcel || it.0 == 0 || parcel == 0).count();
        let within = |parcel| on.iter().filter(move |it| it.0 == parcel || parcel == 0);
        let used = |parcel| within(parcel).filter_map(|it| it.1.area).map(|it| it.0).sum::<i64>();
        on.iter().all(|(parcel, it)| it.area.is_some() || rivals(*parcel) == 1)
            && (0..3).all(|parcel| used(parcel) <= PARCELS[parcel].2 * 100)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn capacity_is_never_exceeded_and_nothing_that_fits_is_refused(
        wishes in vec((0..3usize, 0..HOURS, 1..HOURS / 2, option::weighted(0.9, 1..35i64)), 0..30),
    ) {
        let (mut land, mut booked) = (square(), Vec::new());
        for (holder, (parcel, from, hours, m2)) in wishes.into_iter().enumerate() {
            let (id, wanted) = (PARCELS[parcel].0, occupation(from, from + hours, m2));
            let with_it = [&booked[..], &[(parcel, wanted)]].concat();
            prop_assert_eq!(land.is_free(id, &[wanted]), all_fit(&with_it), "{:?}", with_it);
            if land.is_free(id, &[wanted]) {
                land.book(id.into(), holder.to_string(), wanted);
                booked = with_it;
            }
        }
    }
}

#[test]
fn a_holder_who_waits_for_a_change_takes_the_larger_of_their_two_areas() {
    let mut land = square();
    land.book("square".into(), "trader".into(), occupation(0, 6, Some(20)));
    land.book("square".into(), "trader".into(), occupation(3, 9, Some(35)));
    let left = |from, until| land.obstacle("square", &occupation(from, until, Some(60)));
    let full = |m2| Some(Obstacle::Full(Area::whole(m2)));
    assert_eq!([left(0, 3), left(0, 9), left(9, 10)], [full(40), full(25), None]);
}
