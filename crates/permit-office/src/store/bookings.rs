//! The `bookings` table: holds and closures.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Row, Transaction, sql};
use permit_rules::Period;

use crate::model::{
    booking::{Booking, Holder},
    ids::{ApplicationId, BookingId, ParcelId},
    principal::Principal,
};

#[derive(FromRow)]
struct BookingRow {
    id: BookingId,
    parcel_id: ParcelId,
    name: String,
    starts_at: Timestamp,
    ends_at: Timestamp,
    application_id: Option<ApplicationId>,
}

#[derive(FromRow)]
struct HoldRow {
    reference: String,
}

#[derive(FromRow)]
struct ClosureRow {
    reason: String,
    closed_by: String,
}

impl FromRow for Booking {
    fn from_row(row: &Row) -> Result<Self> {
        let BookingRow { id, parcel_id, name, starts_at, ends_at, application_id } =
            BookingRow::from_row(row)?;
        let holder = if application_id.is_some() {
            Holder::Application { reference: HoldRow::from_row(row)?.reference }
        } else {
            let ClosureRow { reason, closed_by } = ClosureRow::from_row(row)?;
            Holder::Closure { reason, closed_by }
        };
        Ok(Self { id, parcel_id, place: name, period: Period { starts_at, ends_at }, holder })
    }
}

/// A closure by its id, or a hold by its application's id or reference.
pub async fn find(reader: &Reader, id: &BookingId) -> Result<Option<Booking>> {
    sql("SELECT bookings.*, name, reference FROM bookings JOIN parcels ON parcels.id = bookings.parcel_id
         LEFT JOIN applications ON applications.id = application_id
         WHERE bookings.id = COALESCE((SELECT id FROM applications WHERE reference = $1), $1)")
        .bind(id.as_str().trim())
        .optional(reader)
        .await
}

/// The bookings on the parcel's land that have not ended, the earliest first.
pub async fn upcoming(
    reader: &Reader,
    parcel_id: &ParcelId,
    now: Timestamp,
) -> Result<Vec<Booking>> {
    during(reader, parcel_id, Period { starts_at: now, ends_at: Timestamp::MAX }).await
}

/// The bookings on the parcel's land that overlap the period, the earliest first.
pub async fn during(reader: &Reader, parcel_id: &ParcelId, period: Period) -> Result<Vec<Booking>> {
    // `+ 0` keeps the planner from the index by time, which would read a whole season.
    sql("SELECT bookings.*, name, reference FROM bookings JOIN parcels ON parcels.id = bookings.parcel_id
         LEFT JOIN applications ON applications.id = application_id
         WHERE bookings.parcel_id IN (SELECT CAST($1 AS TEXT) UNION ALL SELECT other_id FROM parcel_overlaps WHERE parcel_id = $1)
             AND ends_at + 0 > $2 AND starts_at < $3 ORDER BY starts_at, bookings.id")
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .all(reader)
        .await
}

/// The other bookings on the land and in the time of the application's hold, the earliest first. Empty
/// if it holds no place.
pub async fn around_hold(reader: &Reader, id: &ApplicationId) -> Result<Vec<Booking>> {
    macro_rules! joined_to_the_hold {
        ($joins:literal) => {
            concat!(
                "SELECT bookings.*, name, reference FROM bookings AS own ",
                $joins,
                " JOIN parcels ON parcels.id = bookings.parcel_id
                 LEFT JOIN applications ON applications.id = bookings.application_id
                 WHERE own.id = $1 AND bookings.id <> $1
                     AND bookings.ends_at + 0 > own.starts_at AND bookings.starts_at < own.ends_at"
            )
        };
    }
    // There is nearly never one, and `IN` or `ORDER BY` would build a table each time all the same.
    let query = sql(concat!(
        joined_to_the_hold!("JOIN bookings ON bookings.parcel_id = own.parcel_id"),
        " UNION ALL ",
        joined_to_the_hold!(
            "JOIN parcel_overlaps ON parcel_overlaps.parcel_id = own.parcel_id
             JOIN bookings ON bookings.parcel_id = other_id"
        ),
    ));
    let mut found: Vec<Booking> = query.bind(id).all(reader).await?;
    found.sort_by_cached_key(|it| (it.period.starts_at, it.id.to_string()));
    Ok(found)
}

pub async fn add_hold(
    transaction: &Transaction,
    id: &ApplicationId,
    parcel_id: &ParcelId,
    period: Period,
) -> Result<()> {
    sql("INSERT INTO bookings (id, parcel_id, starts_at, ends_at, application_id) VALUES ($1, $2, $3, $4, $1)")
        .bind(id)
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .execute(transaction)
        .await
}

pub async fn remove_hold(transaction: &Transaction, id: &ApplicationId) -> Result<()> {
    sql("DELETE FROM bookings WHERE application_id = $1").bind(id).execute(transaction).await
}

/// The ids of two holds on the same land at the same time, the one that was made first in front.
/// The soonest pair comes first.
pub async fn double_bookings(reader: &Reader, now: Timestamp) -> Result<Vec<[ApplicationId; 2]>> {
    let pairs: Vec<(ApplicationId, ApplicationId)> =
        sql("SELECT earlier.id AS earlier, later.id AS later FROM parcel_overlaps
         JOIN bookings AS one ON one.parcel_id = parcel_overlaps.parcel_id
         JOIN bookings AS other ON other.parcel_id = other_id
             AND other.ends_at > one.starts_at AND other.starts_at < one.ends_at
         JOIN applications AS earlier ON earlier.id = one.application_id
         JOIN applications AS later ON later.id = other.application_id
         WHERE one.ends_at > $1 AND other.ends_at > $1 AND earlier.number < later.number
         ORDER BY one.starts_at, earlier.number, later.number")
        .bind(now)
        .all(reader)
        .await?;
    Ok(pairs.into_iter().map(Into::into).collect())
}

/// The closures that have not ended, the soonest first.
pub async fn upcoming_closures(reader: &Reader, now: Timestamp) -> Result<Vec<Booking>> {
    sql("SELECT bookings.*, name FROM bookings JOIN parcels ON parcels.id = parcel_id
         WHERE application_id IS NULL AND ends_at > $1 ORDER BY starts_at, bookings.id")
    .bind(now)
    .all(reader)
    .await
}

pub async fn same_closure(
    reader: &Reader,
    parcel_id: &ParcelId,
    period: Period,
    reason: &str,
) -> Result<Option<BookingId>> {
    sql("SELECT id FROM bookings WHERE parcel_id = $1 AND starts_at = $2 AND ends_at = $3 AND reason = $4")
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .bind(reason)
        .optional(reader)
        .await
}

pub async fn add_closure(
    transaction: &Transaction,
    id: &BookingId,
    parcel_id: &ParcelId,
    period: Period,
    reason: &str,
    clerk: &Principal,
) -> Result<()> {
    sql("INSERT INTO bookings (id, parcel_id, starts_at, ends_at, reason, closed_by) VALUES ($1, $2, $3, $4, $5, $6)")
        .bind(id)
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .bind(reason)
        .bind(clerk.to_string())
        .execute(transaction)
        .await
}

pub async fn remove(transaction: &Transaction, id: &BookingId) -> Result<()> {
    sql("DELETE FROM bookings WHERE id = $1").bind(id).execute(transaction).await
}
