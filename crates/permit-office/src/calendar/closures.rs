//! Closing a parcel for a period, and lifting that.

use lasthop_db::sql;
use lasthop_serve::tokens::random_id;
use permit_rules::{Period, Refusal};

use crate::{
    Office, Parcel,
    error::{Error, Result},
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
        transaction.commit().await?;
        Ok(id)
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
