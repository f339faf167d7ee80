//! Cancelling the holds that clash with a closure, or with a hold that is to stay.

use lasthop_db::Reader;
use permit_rules::{Cents, Period, phrase, refusal};

use super::{
    clashes::{applications_in, lock_booking},
    handle::Calendar,
};
use crate::{
    cases::{Cases, locking, money},
    desk::decisions::act_in,
    intake::places,
    model::{
        action::Action,
        application::Application,
        booking::Booking,
        cancellation::{Choice, Loss, Offer, what_is_left},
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
        offer(&self.database, &self.cases, stays).await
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
        let offer = offer(&transaction, &self.cases, stays).await?;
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
        for Loss { application, occasions, .. } in offer.losses {
            if choice.application_ids.contains(&application.id) {
                let action = Action::CancelOccasions { occasions, reason: choice.reason.into() };
                act_in(&self.cases, &transaction, clerk, application, None, action).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

async fn offer(reader: &Reader, cases: &Cases, stays: Vec<Booking>) -> Result<Offer> {
    let (town, now, mut losses) = (&cases.catalogue.town, cases.clock.now(), Vec::new());
    for (application, clashing) in applications_in(reader, &stays, now).await? {
        let Application { plan, parcel_id, .. } = &application;
        let is_taken = |held: &Period| {
            clashing.iter().any(|it| it.parcel_id == *parcel_id && it.period.overlaps(held))
                && stays.iter().any(|it| it.period.overlaps(held))
        };
        let occasions = plan.lost(is_taken, town);
        let parcel = places::find(reader, parcel_id).await?;
        let left = what_is_left(&application, &occasions, &parcel, &cases.catalogue);
        let held = application.case.paid() - money::missing(reader, &application).await?;
        let refund = held - left.map_or(Cents::ZERO, |case| case.paid());
        losses.push(Loss { application, occasions, refund });
    }
    let stays = stays.into_iter().next().ok_or_else(|| refusal!("refusal.no-such-booking"))?;
    Ok(Offer { stays, losses })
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
