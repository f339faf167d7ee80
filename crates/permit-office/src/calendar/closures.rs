//! Closing a parcel for a period, and lifting that. Each is a change to the cases in it, so a form
//! that was opened before asks again.

use lasthop_db::{Reader, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Period, Refusal};

use super::{Booking, holds_against};
use crate::{
    Office, Parcel,
    applications::Application,
    closures,
    error::{Error, Result, refuse},
    history::Change,
    principals::Principal,
};

const LONGEST_REASON: usize = 200;

impl Office {
    /// Gives the closure's id, which is the same if it is sent again. Holds in it stay until a clerk
    /// cancels them.
    pub(crate) async fn close_parcel(
        &self,
        clerk: &Principal,
        parcel_id: &str,
        from: &str,
        until: &str,
        reason: &str,
    ) -> Result<String> {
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
        let same = sql("SELECT id FROM bookings WHERE parcel_id = $1 AND starts_at = $2 AND ends_at = $3 AND reason = $4")
            .bind(&parcel.parcel_id)
            .bind(period.starts_at)
            .bind(period.ends_at)
            .bind(reason);
        if let Some(id) = same.optional(&transaction, |row| row.get("id")).await? {
            return Ok(id);
        }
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
        let closure = Booking::find(&transaction, &id).await?.expect("it was just added");
        for application in self.applications_in(&transaction, &closure).await? {
            let case = application.case.clone();
            self.advance(&transaction, application, case, clerk, Change::PlaceClosed).await?;
        }
        transaction.commit().await?;
        Ok(id)
    }

    /// Those who could not pay while it stood get their time anew.
    pub(crate) async fn lift_closure(&self, clerk: &Principal, id: &str) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let Some(closure) = Booking::find(&transaction, id).await?.filter(Booking::is_closure)
        else {
            return refuse("There is no closure with that id.");
        };
        let applications = self.applications_in(&transaction, &closure).await?;
        sql("DELETE FROM bookings WHERE id = $1").bind(&closure.id).run(&transaction).await?;
        for application in applications {
            if closures::on(&transaction, &application).await?.is_empty() {
                let case = application.case.with_new_time_to_pay(
                    &application.plan,
                    &self.catalogue.town,
                    now,
                );
                self.advance(&transaction, application, case, clerk, Change::ClosureLifted).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Those that stand against `booking`, and whose event is not over.
    pub(super) async fn applications_in(
        &self,
        reader: &Reader,
        booking: &Booking,
    ) -> Result<Vec<Application>> {
        let (mut applications, now) = (Vec::new(), self.clock.now());
        for hold in holds_against(reader, booking, now).await? {
            applications.push(Application::existing(reader, &hold.id).await?);
        }
        applications.retain(|application| now < application.plan.ends_at);
        Ok(applications)
    }
}
