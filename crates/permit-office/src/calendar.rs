//! Who has which parcel when. Writers take turns on both engines, so a place that is found free
//! within a transaction is still free when that commits.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Period, PermitType, Plan, Refusal};

use crate::{
    Office, Parcel,
    applications::Application,
    error::{Error, Result},
    principals::Principal,
};

const LONGEST_REASON: usize = 200;
const MOST_LISTED: u32 = 500;

pub struct Booking {
    pub id: String,
    pub period: Period,
    pub holder: Holder,
}

pub enum Holder {
    Application { id: String, reference: String },
    Closure { reason: String, closed_by: String },
}

/// A new closure. The applications that it overlaps keep their hold, for a clerk to deal with.
pub struct Closing {
    pub id: String,
    pub overlapped: Vec<Booking>,
}

fn read_period(row: &Row) -> lasthop_db::Result<Period> {
    Ok(Period { starts_at: row.get("starts_at")?, ends_at: row.get("ends_at")? })
}

impl Booking {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        let holder = match row.optional("application_id")? {
            Some(id) => Holder::Application { id, reference: row.get("reference")? },
            None => {
                Holder::Closure { reason: row.get("reason")?, closed_by: row.get("closed_by")? }
            }
        };
        Ok(Self { id: row.get("id")?, period: read_period(row)?, holder })
    }
}

/// Those that have not ended, the earliest first.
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
    sql("SELECT bookings.*, reference FROM bookings LEFT JOIN applications ON applications.id = application_id
         WHERE bookings.parcel_id = $1 AND ends_at > $2 AND starts_at < $3 ORDER BY starts_at LIMIT $4")
        .bind(parcel_id)
        .bind(period.starts_at)
        .bind(period.ends_at)
        .bind(MOST_LISTED)
        .all(reader, Booking::read)
        .await
}

/// The closures that take in any of the time for which the application holds its place.
pub async fn closures_over(
    reader: &Reader,
    application: &Application,
) -> lasthop_db::Result<Vec<Booking>> {
    let held = sql("SELECT starts_at, ends_at FROM bookings WHERE application_id = $1")
        .bind(&application.id);
    let Some(held) = held.optional(reader, read_period).await? else { return Ok(Vec::new()) };
    let mut bookings = during(reader, &application.parcel_id, held).await?;
    bookings.retain(|booking| matches!(booking.holder, Holder::Closure { .. }));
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
        let in_words = |Booking { period, holder, .. }| match holder {
            Holder::Application { .. } => format!("This place is taken {}.", period.in_words(town)),
            Holder::Closure { .. } => format!("This place is closed {}.", period.in_words(town)),
        };
        let bookings = during(reader, parcel_id, plan.held(town)).await?;
        Ok(bookings.into_iter().take(10).map(in_words).collect())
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
        let taken = sql("SELECT starts_at, ends_at FROM bookings WHERE parcel_id = $1 AND ends_at > $2 AND starts_at < $3")
            .bind(parcel_id)
            .bind(now)
            .bind(plan.held(town).ends_at + reach)
            .all(reader, read_period)
            .await?;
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

    pub(crate) async fn close_parcel(
        &self,
        clerk: &Principal,
        parcel_id: &str,
        from: &str,
        until: &str,
        reason: &str,
    ) -> Result<Closing> {
        let reason = reason.trim();
        let is_fit = (1..=LONGEST_REASON).contains(&reason.chars().count());
        let unfit = (!is_fit || reason.contains(char::is_control)).then(|| {
            format!("Give the reason, as one line of at most {LONGEST_REASON} characters.")
        });
        let period = Period::read(&self.catalogue.town, from, until).and_then(|period| {
            let is_over = period.ends_at <= self.clock.now();
            Refusal::if_any(is_over.then(|| "That period is over.".into())).map(|()| period)
        });
        let (period, ()) = Refusal::both(period, Refusal::if_any(unfit)).map_err(Error::Invalid)?;

        let transaction = self.database.write().await?;
        let parcel = Parcel::find(&transaction, parcel_id).await?;
        let mut overlapped = during(&transaction, &parcel.parcel_id, period).await?;
        overlapped.retain(|booking| matches!(booking.holder, Holder::Application { .. }));
        let id = random_id("closure");
        sql("INSERT INTO bookings (id, parcel_id, starts_at, ends_at, reason, closed_by) VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(&id)
            .bind(&parcel.parcel_id)
            .bind(period.starts_at)
            .bind(period.ends_at)
            .bind(reason)
            .bind(clerk.to_string())
            .run(&transaction)
            .await?;
        transaction.commit().await?;
        Ok(Closing { id, overlapped })
    }

    pub(crate) async fn lift_closure(&self, id: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        let lifting = sql("DELETE FROM bookings WHERE id = $1 AND application_id IS NULL");
        if lifting.bind(id.trim()).run(&transaction).await? == 0 {
            return Err(Refusal::because("There is no closure with that id.").into());
        }
        Ok(transaction.commit().await?)
    }
}
