//! Cancelling the holds that clash with a closure, or with a hold that is to stay.

use jiff::Timestamp;
use lasthop_db::Reader;
use permit_rules::phrase;

use super::{
    clashes::{applications_in, lock_booking},
    handle::Calendar,
};
use crate::{
    cases::{locking, money},
    desk::decisions::act_in,
    model::{
        action::Action,
        booking::Booking,
        cancellation::{Choice, Offer},
        error::{Error, Result, refuse},
        ids::BookingId,
        principal::Principal,
    },
    store::{applications, bookings},
};

impl Calendar {
    /// `booking_id` names the closure or the hold that stays.
    pub async fn offer_to_cancel(&self, booking_id: &BookingId) -> Result<Offer> {
        let stays = bookings::find(&self.database, booking_id).await?;
        offer(&self.database, stays, self.cases.clock.now()).await
    }

    /// Cancels all that were chosen, or none. It is [`Error::Stale`] if the offer has changed.
    pub async fn cancel_holds(
        &self,
        clerk: &Principal,
        booking_id: &BookingId,
        choice: Choice<'_>,
    ) -> Result<()> {
        let transaction = locking::begin_for_land(&self.database).await?;
        let now = self.cases.clock.now();
        let stays = lock_booking(&transaction, booking_id, now).await?;
        let offer = offer(&transaction, stays, now).await?;
        if !offer.allows(&choice) {
            return if is_repeat(&transaction, &choice).await? {
                Ok(transaction.commit().await?)
            } else {
                Err(Error::Stale)
            };
        }
        if choice.application_ids.is_empty() {
            return refuse(phrase!("refusal.choose-a-booking"));
        }
        for id in offer.applications.iter().map(|it| &it.id) {
            if choice.application_ids.contains(id) {
                // The offer's copy leaves out the money that the office lacks.
                let application = applications::existing(&transaction, id).await?;
                let action = Action::Cancel { reason: choice.reason.into() };
                act_in(&self.cases, &transaction, clerk, application, None, action).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn offer(reader: &Reader, stays: Option<Booking>, now: Timestamp) -> Result<Offer> {
    let Some(stays) = stays else {
        return refuse(phrase!("refusal.no-such-booking"));
    };
    let mut applications = applications_in(reader, &stays, now).await?;
    for application in &mut applications {
        application.case = application.case.without(money::missing(reader, application).await?);
    }
    Ok(Offer { stays, applications })
}

/// Whether the choice has been carried out already, as after a second click.
async fn is_repeat(reader: &Reader, choice: &Choice<'_>) -> Result<bool> {
    for id in &choice.application_ids {
        if !applications::find(reader, &id.into())
            .await?
            .is_some_and(|it| choice.has_cancelled(&it))
        {
            return Ok(false);
        }
    }
    Ok(!choice.application_ids.is_empty())
}
