//! The parcels that are booked in a period, or share land with one that is. Their ids come one a
//! line, because a season's bookings would take ten times as long to fetch as rows. For a permit that
//! `is_shared`, other shared ones do not count.

use std::sync::LazyLock;

use lasthop_db::{Reader, Result, sql};
use permit_rules::Period;

use crate::model::{ids::ParcelId, place_search::SHORTLIST};

pub async fn all(reader: &Reader, period: Option<Period>, is_shared: bool) -> Result<String> {
    let Some(Period { starts_at, ends_at }) = period else { return Ok(String::new()) };
    let ids: Option<String> = sql("WITH booked AS (SELECT DISTINCT parcel_id FROM bookings WHERE ends_at > $1 AND starts_at < $2
                     AND (area IS NULL OR $4 = 0))
         SELECT string_agg(parcel_id, $3) AS ids FROM (SELECT parcel_id FROM booked
             UNION ALL SELECT other_id FROM booked CROSS JOIN parcel_overlaps
                 WHERE parcel_overlaps.parcel_id = booked.parcel_id) AS taken")
        .bind(starts_at)
        .bind(ends_at)
        .bind("\n").bind(i64::from(is_shared))
        .one(reader)
        .await?;
    Ok(ids.unwrap_or_default())
}

/// Looks only at `ids`, of which there are at most [`SHORTLIST`].
pub async fn among(
    reader: &Reader,
    period: Option<Period>,
    is_shared: bool,
    ids: &[&ParcelId],
) -> Result<String> {
    // `ends_at + 0` stops the planner from using the index on `ends_at`, which would read every
    // booking of the season. The index on `parcel_id` reads only those of `ids`.
    static QUERY: LazyLock<String> = LazyLock::new(|| {
        let ids = Vec::from_iter((5..SHORTLIST + 5).map(|number| format!("${number}"))).join(", ");
        format!(
            "SELECT string_agg(parcel_id, $3) AS ids FROM (
                 SELECT parcel_id FROM bookings WHERE ends_at + 0 > $1 AND starts_at < $2
                     AND (area IS NULL OR $4 = 0) AND parcel_id IN ({ids})
                 UNION ALL SELECT DISTINCT parcel_id FROM parcel_overlaps WHERE parcel_id IN ({ids}) AND EXISTS (
                     SELECT 1 FROM bookings WHERE bookings.parcel_id = other_id AND ends_at + 0 > $1 AND starts_at < $2
                     AND (area IS NULL OR $4 = 0))
             ) AS taken"
        )
    });
    let Some(Period { starts_at, ends_at }) = period else { return Ok(String::new()) };
    let query = sql(&QUERY).bind(starts_at).bind(ends_at).bind("\n").bind(i64::from(is_shared));
    let query = (0..SHORTLIST).fold(query, |query, at| query.bind(ids.get(at).copied()));
    let ids: Option<String> = query.one(reader).await?;
    Ok(ids.unwrap_or_default())
}
