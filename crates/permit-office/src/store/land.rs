//! Reads what decides whether some parcels are free: their bookings, and those of the land around.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, sql};
use permit_rules::{Area, Land, Occupation, Period};

use crate::model::{
    ids::{ApplicationId, ParcelId},
    parcel::usable,
};

#[derive(FromRow)]
struct Booked {
    id: String,
    parcel_id: String,
    starts_at: Timestamp,
    ends_at: Timestamp,
    area: Option<i64>,
}

#[derive(FromRow)]
struct Sizes {
    id: String,
    area_m2: i64,
    usable_m2: Option<i64>,
}

/// For a plan that runs over `period`. A shared one must fit in the parcels around too, so it reads
/// one ring further. The holds of `own` are left out.
pub async fn around(
    reader: &Reader,
    parcels: &[&ParcelId],
    (period, is_shared): (Period, bool),
    own: Option<&ApplicationId>,
) -> Result<Land> {
    let mut all = BTreeSet::from_iter(parcels.iter().map(ToString::to_string));
    let (mut land, mut ring) = (Land::default(), Vec::from_iter(all.iter().cloned()));
    for _ in 0..=u8::from(is_shared) {
        let pairs: Vec<(String, String)> =
            sql("SELECT parcel_id, other_id FROM parcel_overlaps WHERE parcel_id = $1")
                .on_postgres(
                    "SELECT parcel_id, other_id FROM parcel_overlaps WHERE parcel_id = ANY($1)",
                )
                .bind_each(&ring)
                .all(reader)
                .await?;
        ring = pairs
            .iter()
            .filter(|(_, other)| all.insert(other.clone()))
            .map(|it| it.1.clone())
            .collect();
        pairs.into_iter().for_each(|(parcel, other)| land.overlap(parcel, other));
    }

    // `+ 0` keeps the planner from the index by time, which would read a whole season.
    let booked: Vec<Booked> = sql("SELECT id, parcel_id, starts_at, ends_at, area FROM bookings
             WHERE parcel_id = $1 AND ends_at + 0 > $2 AND starts_at < $3")
    .on_postgres(
        "SELECT id, parcel_id, starts_at, ends_at, area FROM bookings
             WHERE parcel_id = ANY($1) AND ends_at + 0 > $2 AND starts_at < $3",
    )
    .bind_each(&all)
    .bind(period.starts_at)
    .bind(period.ends_at)
    .all(reader)
    .await?;
    for Booked { id, parcel_id, starts_at, ends_at, area } in booked {
        if own.is_none_or(|own| own.as_str() != id) {
            let period = Period { starts_at, ends_at };
            land.book(parcel_id, id, Occupation { period, area: area.map(Area) });
        }
    }

    if is_shared {
        let sizes: Vec<Sizes> = sql("SELECT id, area_m2, usable_m2 FROM parcels WHERE id = $1")
            .on_postgres("SELECT id, area_m2, usable_m2 FROM parcels WHERE id = ANY($1)")
            .bind_each(all.iter().filter(|id| land.has(id)))
            .all(reader)
            .await?;
        for Sizes { id, area_m2, usable_m2 } in sizes {
            land.measure(id, area_m2, usable(area_m2, usable_m2));
        }
    }
    Ok(land)
}
