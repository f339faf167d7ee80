//! The `bookings` table: holds and closures.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Row, Transaction, sql};
use permit_rules::{Area, Occupation, Period};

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
    part: i64,
    area: Option<i64>,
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
        let BookingRow { id, parcel_id, name, starts_at, ends_at, application_id, part, area } =
            BookingRow::from_row(row)?;
        let holder = if application_id.is_some() {
            Holder::Application { reference: HoldRow::from_row(row)?.reference }
        } else {
            let ClosureRow { reason, closed_by } = ClosureRow::from_row(row)?;
            Holder::Closure { reason, closed_by }
        };
        let (period, area) = (Period { starts_at, ends_at }, area.map(Area));
        Ok(Self { id, part, parcel_id, place: name, period, area, holder })
    }
}

/// A closure by its id, or the parts of a hold by its application's id or reference.
pub async fn find(reader: &Reader, id: &BookingId) -> Result<Vec<Booking>> {
    sql("SELECT bookings.*, name, reference FROM bookings JOIN parcels ON parcels.id = bookings.parcel_id
         LEFT JOIN applications ON applications.id = application_id
         WHERE bookings.id = COALESCE((SELECT id FROM applications WHERE reference = $1), $1) ORDER BY part")
        .bind(id.as_str().trim())
        .all(reader)
        .await
}

/// The bookings on the parcel's land that have not ended, the earliest first.
pub async fn upcoming(
    reader: &Reader,
    parcel_id: &ParcelId,
    now: Timestamp,
) -> Result<Vec<Booking>> {
    let period = Period { starts_at: now, ends_at: Timestamp::MAX };
    excluded_by(reader, parcel_id, Occupation { period, area: None }).await
}

/// The bookings on the parcel's land that cannot go with `occupation`, the earliest first.
pub async fn excluded_by(
    reader: &Reader,
    parcel_id: &ParcelId,
    Occupation { period, area }: Occupation,
) -> Result<Vec<Booking>> {
    // `+ 0` keeps the planner from the index by time, which would read a whole season.
    macro_rules! in_that_time {
        ($from:literal, $where:literal) => {
            concat!(
                "SELECT bookings.*, name, reference FROM ",
                $from,
                " JOIN parcels ON parcels.id = bookings.parcel_id
                 LEFT JOIN applications ON applications.id = bookings.application_id
                 WHERE ends_at + 0 > $2 AND starts_at < $3 AND ($4 = 1 OR area IS NULL) AND ",
                $where
            )
        };
    }
    // There is seldom more than one, and `IN` or `ORDER BY` would build a table each time.
    let query = sql(concat!(
        in_that_time!("bookings", "bookings.parcel_id = $1"),
        " UNION ALL ",
        in_that_time!(
            "parcel_overlaps JOIN bookings ON bookings.parcel_id = other_id",
            "parcel_overlaps.parcel_id = $1"
        ),
    ));
    let query = query.bind(parcel_id).bind(period.starts_at).bind(period.ends_at);
    let mut found: Vec<Booking> = query.bind(area.is_none()).all(reader).await?;
    found.sort_by_cached_key(|it| (it.period.starts_at, it.id.to_string()));
    Ok(found)
}

pub async fn add_hold(
    transaction: &Transaction,
    id: &ApplicationId,
    parts: &[(&ParcelId, Occupation)],
) -> Result<()> {
    sql("INSERT INTO bookings (id, application_id, part, parcel_id, starts_at, ends_at, area)
         VALUES ($1, $1, $2, $3, $4, $5, $6)")
    .on_postgres(
        "INSERT INTO bookings (id, application_id, part, parcel_id, starts_at, ends_at, area)
             SELECT $1, $1, * FROM unnest($2, $3, $4, $5, $6)",
    )
    .bind(id)
    .bind_each(0..parts.len() as i64)
    .bind_each(parts.iter().map(|(parcel_id, _)| *parcel_id))
    .bind_each(parts.iter().map(|(_, it)| it.period.starts_at))
    .bind_each(parts.iter().map(|(_, it)| it.period.ends_at))
    .bind_each(parts.iter().map(|(_, it)| it.area.map(|area| area.0)))
    .execute(transaction)
    .await
}

/// Two holds that cannot both go ahead.
#[derive(FromRow)]
pub struct Clash {
    /// The one that was made first.
    earlier: BookingId,
    later: BookingId,
}

impl Clash {
    /// A part of each, of which the two clash. `None` if they no longer do.
    pub async fn parts(&self, reader: &Reader, now: Timestamp) -> Result<Option<[Booking; 2]>> {
        let (earlier, mut later) =
            (find(reader, &self.earlier).await?, find(reader, &self.later).await?);
        Ok(earlier.into_iter().filter(|one| one.period.ends_at > now).find_map(|one| {
            let at =
                later.iter().position(|other| other.occupation().excludes(&one.occupation()))?;
            Some([one, later.swap_remove(at)])
        }))
    }
}

/// The soonest comes first.
pub async fn clashes(reader: &Reader, now: Timestamp) -> Result<Vec<Clash>> {
    sql("SELECT earlier.id AS earlier, later.id AS later FROM parcel_overlaps
         JOIN bookings AS one ON one.parcel_id = parcel_overlaps.parcel_id AND one.area IS NULL
         JOIN bookings AS other ON other.parcel_id = other_id AND other.id <> one.id
             AND other.ends_at > one.starts_at AND other.starts_at < one.ends_at
         JOIN applications AS a ON a.id = one.application_id
         JOIN applications AS b ON b.id = other.application_id
         JOIN applications AS earlier ON earlier.id = CASE WHEN a.number < b.number THEN a.id ELSE b.id END
         JOIN applications AS later ON later.id = CASE WHEN a.number < b.number THEN b.id ELSE a.id END
         WHERE one.ends_at > $1 AND other.ends_at > $1
         GROUP BY earlier.id, later.id ORDER BY MIN(one.starts_at), MIN(earlier.number), MIN(later.number)")
        .bind(now)
        .all(reader)
        .await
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
