//! Who has which land when. A booking, whether a hold or a closure, takes its parcel and those that
//! share land with it. Writers take turns on both engines, so a place that is found free within a
//! transaction is still free when that commits.

mod cancellations;
mod clashes;
mod closures;

pub use cancellations::{Choice, Offer};
pub use clashes::{closures_with_holds, double_bookings, holds_against};
use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Row, Transaction, sql};
use permit_rules::{Period, PermitType, Plan, Refusal};

use crate::{Office, applications::Application, error::Result};

const MOST_REASONS: usize = 10;

pub struct Booking {
    /// A hold has its application's.
    pub id: String,
    pub parcel_id: String,
    /// The parcel's name.
    pub place: String,
    pub period: Period,
    pub holder: Holder,
}

pub enum Holder {
    Application { reference: String },
    Closure { reason: String, closed_by: String },
}

impl Booking {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        let holder = match row.optional::<String>("application_id")? {
            Some(_) => Holder::Application { reference: row.get("reference")? },
            None => {
                Holder::Closure { reason: row.get("reason")?, closed_by: row.get("closed_by")? }
            }
        };
        let period = Period { starts_at: row.get("starts_at")?, ends_at: row.get("ends_at")? };
        let (parcel_id, place) = (row.get("parcel_id")?, row.get("name")?);
        Ok(Self { id: row.get("id")?, parcel_id, place, period, holder })
    }

    /// A closure by its id, or a hold by its application's id or reference.
    pub async fn find(reader: &Reader, id: &str) -> lasthop_db::Result<Option<Self>> {
        sql("SELECT bookings.*, name, reference FROM bookings JOIN parcels ON parcels.id = bookings.parcel_id
             LEFT JOIN applications ON applications.id = application_id
             WHERE bookings.id = COALESCE((SELECT id FROM applications WHERE reference = $1), $1)")
            .bind(id.trim())
            .optional(reader, Self::read)
            .await
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.holder, Holder::Closure { .. })
    }
}

/// Those on the parcel's land that have not ended, the earliest first.
pub async fn upcoming(
    reader: &Reader,
    parcel_id: &str,
    now: Timestamp,
) -> lasthop_db::Result<Vec<Booking>> {
    during(reader, parcel_id, Period { starts_at: now, ends_at: Timestamp::MAX }).await
}

async fn during(
    reader: &Reader,
    parcel_id: &str,
    period: Period,
) -> lasthop_db::Result<Vec<Booking>> {
    // The sum keeps the planner from the index by time, which would read a whole season.
    sql("SELECT bookings.*, name, reference FROM bookings JOIN parcels ON parcels.id = bookings.parcel_id
         LEFT JOIN applications ON applications.id = application_id
         WHERE bookings.parcel_id IN (SELECT CAST($1 AS TEXT) UNION ALL SELECT other_id FROM parcel_overlaps WHERE parcel_id = $1)
             AND ends_at + 0 > $2 AND starts_at < $3 ORDER BY starts_at, bookings.id")
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .all(reader, Booking::read)
        .await
}

/// The closures that take in any of the land and the time that the application holds.
pub async fn closures_over(
    reader: &Reader,
    application: &Application,
) -> lasthop_db::Result<Vec<Booking>> {
    let Some(held) = Booking::find(reader, &application.id).await? else { return Ok(Vec::new()) };
    let mut bookings = during(reader, &held.parcel_id, held.period).await?;
    bookings.retain(Booking::is_closure);
    Ok(bookings)
}

pub async fn free(transaction: &Transaction, application: &Application) -> lasthop_db::Result<()> {
    let freeing = sql("DELETE FROM bookings WHERE application_id = $1").bind(&application.id);
    freeing.run(transaction).await.map(drop)
}

impl Office {
    /// Why the place cannot be had for this plan, in words that name nobody. Empty if it is free.
    pub(crate) async fn clashes(
        &self,
        reader: &Reader,
        parcel_id: &str,
        plan: &Plan,
    ) -> lasthop_db::Result<Vec<String>> {
        let town = &self.catalogue.town;
        let in_words = |booking: Booking| {
            let state = if booking.is_closure() { "closed" } else { "taken" };
            let (period, place) = (booking.period.in_words(town), booking.place);
            if booking.parcel_id == parcel_id {
                format!("This place is {state} {period}.")
            } else {
                format!("This place is {state} {period}, because it shares land with {place}.")
            }
        };
        let bookings = during(reader, parcel_id, plan.held(town)).await?;
        Ok(bookings.into_iter().take(MOST_REASONS).map(in_words).collect())
    }

    pub(crate) async fn suggest_dates(
        &self,
        reader: &Reader,
        parcel_id: &str,
        permit: &PermitType,
        plan: &Plan,
    ) -> lasthop_db::Result<String> {
        let (town, now) = (&self.catalogue.town, self.clock.now());
        let reach = SignedDuration::from_hours(24 * i64::from(PermitType::SEARCHED_DAYS + 1));
        let searched = Period { starts_at: now, ends_at: plan.held(town).ends_at + reach };
        let taken = during(reader, parcel_id, searched).await?;
        let taken = Vec::from_iter(taken.into_iter().map(|booking| booking.period));
        let free = permit.nearest_free(plan, &taken, town, now);
        let dates =
            Vec::from_iter(free.iter().map(|it| self.local(it.starts_at).date().to_string()));
        Ok(match dates[..] {
            [] => "It is not free at those hours on any other day that this permit allows. Choose another place.".into(),
            _ => format!(
                "The nearest free dates to start on, at the same hours, are: {}.",
                dates.join(", ")
            ),
        })
    }

    pub(crate) async fn hold(
        &self,
        transaction: &Transaction,
        application: &Application,
    ) -> Result<()> {
        let Application { id, parcel_id, plan, .. } = application;
        Refusal::if_any(self.clashes(transaction, parcel_id, plan).await?)?;
        let held = plan.held(&self.catalogue.town);
        sql("INSERT INTO bookings (id, parcel_id, starts_at, ends_at, application_id) VALUES ($1, $2, $3, $4, $1)")
            .bind(id)
            .bind(parcel_id)
            .bind(held.starts_at)
            .bind(held.ends_at)
            .run(transaction)
            .await?;
        Ok(())
    }
}
