//! Cancelling the holds that stand against a closure, or against the hold that is to stay.

use aws_lc_rs::digest::{SHA256, digest};
use lasthop_db::Reader;

use super::Booking;
use crate::{
    Office,
    applications::Application,
    decisions::Action,
    error::{Error, Result, refuse},
    payments,
    principals::Principal,
};

pub struct Offer {
    /// The closure, or the hold that stays.
    pub standing: Booking,
    /// Each would get back all that it has paid. Money that the office lacks does not count as paid.
    pub applications: Vec<Application>,
}

impl Offer {
    /// Changes with the applications and their refunds.
    pub fn fingerprint(&self) -> String {
        let lines = self.applications.iter().map(|it| format!("{} {}\n", it.id, it.case.paid().0));
        hex::encode(&digest(&SHA256, String::from_iter(lines).as_bytes()).as_ref()[..8])
    }
}

pub struct Choice<'a> {
    /// The fingerprint of the offer that the clerk saw.
    pub shown: &'a str,
    pub application_ids: Vec<&'a str>,
    /// For the citizens.
    pub reason: &'a str,
}

impl Office {
    pub(crate) async fn offer_to_cancel(
        &self,
        reader: &Reader,
        standing_id: &str,
    ) -> Result<Offer> {
        let Some(standing) = Booking::find(reader, standing_id).await? else {
            return refuse("There is no such closure or booking, or it no longer stands.");
        };
        let mut applications = self.applications_in(reader, &standing).await?;
        for application in &mut applications {
            application.case =
                application.case.without(payments::missing(reader, application).await?);
        }
        Ok(Offer { standing, applications })
    }

    /// All that were chosen, or none. It is [`Error::Stale`] if the offer has changed.
    pub(crate) async fn cancel_holds(
        &self,
        clerk: &Principal,
        standing_id: &str,
        Choice { shown, application_ids, reason }: Choice<'_>,
    ) -> Result<()> {
        let transaction = self.database.write().await?;
        let offer = self.offer_to_cancel(&transaction, standing_id).await?;
        let is_offered = |id: &&str| offer.applications.iter().any(|it| it.id == *id);
        if offer.fingerprint() != shown || !application_ids.iter().all(is_offered) {
            let is_repeat = are_cancelled(&transaction, &application_ids, reason).await?;
            return if is_repeat { Ok(()) } else { Err(Error::Stale) };
        }
        if application_ids.is_empty() {
            return refuse("Choose at least one booking to cancel.");
        }
        for Application { id, .. } in &offer.applications {
            if application_ids.contains(&id.as_str()) {
                let action = Action::Cancel { reason: reason.into() };
                self.act_in(&transaction, clerk, id, None, action).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn are_cancelled(reader: &Reader, ids: &[&str], reason: &str) -> Result<bool> {
    for id in ids {
        let case = Application::find(reader, id).await?.map(|it| it.case);
        if !case.is_some_and(|it| it.is_cancelled() && it.detail() == Some(reason.trim())) {
            return Ok(false);
        }
    }
    Ok(!ids.is_empty())
}
