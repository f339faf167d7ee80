//! Closing a parcel for a period, and lifting the closure. Each is a change to the cases in it, so a
//! form that was opened before asks again.

use lasthop_serve::tokens::random_id;
use permit_rules::phrase;

use super::{
    clashes::{applications_in, lock_booking},
    handle::Calendar,
};
use crate::{
    cases::{closures, locking},
    intake::places,
    model::{
        booking::Booking,
        error::{Error, Result, refuse},
        history::Change,
        ids::{BookingId, ParcelId},
        new_closure::NewClosure,
        principal::Principal,
    },
    store::bookings,
};

/// Closing, lifting and cancelling each change them all in one transaction, for which others wait.
const MOST_HOLDS: usize = 1000;

impl Calendar {
    /// Gives the closure's id, which is the same if the closure is sent again. Holds in it stay
    /// until a clerk cancels them.
    pub async fn close(
        &self,
        clerk: &Principal,
        parcel_id: &ParcelId,
        from: &str,
        until: &str,
        reason: &str,
    ) -> Result<BookingId> {
        let (Self { database, cases }, now) = (self, self.cases.clock.now());
        let NewClosure { period, reason } =
            NewClosure::read(from, until, reason, &cases.catalogue.town, now)
                .map_err(Error::Invalid)?;

        let transaction = locking::begin_for_land(database).await?;
        let parcel_id = places::find(&transaction, parcel_id).await?.parcel_id;
        let holds = locking::land_and_holders(&transaction, &parcel_id, period, now).await?;
        if holds > MOST_HOLDS {
            return refuse(phrase!("refusal.closure-too-large", holds, most = MOST_HOLDS));
        }
        if let Some(id) = bookings::same_closure(&transaction, &parcel_id, period, reason).await? {
            return Ok(transaction.commit().await.map(|()| id)?);
        }
        let id = BookingId::from(random_id("closure"));
        bookings::add_closure(&transaction, &id, &parcel_id, period, reason, clerk).await?;
        let closure = bookings::find(&transaction, &id).await?.expect("it was just added");
        for application in applications_in(&transaction, &closure, now).await? {
            let case = application.case.clone();
            cases.advance(&transaction, application, case, clerk, Change::PlaceClosed).await?;
        }
        transaction.commit().await?;
        Ok(id)
    }

    /// Citizens who could not pay during the closure get their time to pay again.
    pub async fn lift(&self, clerk: &Principal, closure_id: &BookingId) -> Result<()> {
        let Self { database, cases } = self;
        let (transaction, now) = (locking::begin_for_land(database).await?, cases.clock.now());
        let found = lock_booking(&transaction, closure_id, now).await?;
        let Some(closure) = found.filter(Booking::is_closure) else {
            return refuse(phrase!("refusal.no-such-closure"));
        };
        let applications = applications_in(&transaction, &closure, now).await?;
        bookings::remove(&transaction, &closure.id).await?;
        for application in applications {
            if !closures::is_closed(&transaction, &application).await? {
                let (plan, town) = (&application.plan, &cases.catalogue.town);
                let case = application.case.with_new_time_to_pay(plan, town, now);
                cases
                    .advance(&transaction, application, case, clerk, Change::ClosureLifted)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}
