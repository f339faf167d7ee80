//! Closing a parcel for a period, and lifting the closure. Each is a change to the cases in it, so a
//! form that was opened before asks again.

use std::slice;

use lasthop_serve::tokens::random_id;
use permit_rules::{Occupation, phrase};

use super::{
    clashes::{applications_in, lock_booking},
    handle::Calendar,
};
use crate::{
    cases::{closures, holds, locking},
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
        let taken = [(&parcel_id, Occupation { period, area: None })];
        let holds = locking::land_and_holders(&transaction, &taken, now).await?;
        if holds > MOST_HOLDS {
            return refuse(phrase!("refusal.closure-too-large", holds, most = MOST_HOLDS));
        }
        if let Some(id) = bookings::same_closure(&transaction, &parcel_id, period, reason).await? {
            return Ok(transaction.commit().await.map(|()| id)?);
        }
        let id = BookingId::from(random_id("closure"));
        bookings::add_closure(&transaction, &id, &parcel_id, period, reason, clerk).await?;
        let closure = bookings::find(&transaction, &id).await?;
        for (application, _) in applications_in(&transaction, &closure, now).await? {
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
        let closure = lock_booking(&transaction, closure_id, now).await?;
        let Some(id) = closure.first().filter(|it| it.is_closure()).map(|it| &it.id) else {
            return refuse(phrase!("refusal.no-such-closure"));
        };
        let (town, mut applications) = (&cases.catalogue.town, Vec::new());
        for (application, _) in applications_in(&transaction, &closure, now).await? {
            let was_closed = closures::is_closed(&transaction, &application, town).await?;
            applications.push((application, was_closed));
        }
        bookings::remove(&transaction, id).await?;
        for (application, was_closed) in applications {
            if was_closed && !closures::is_closed(&transaction, &application, town).await? {
                let case = self
                    .cases
                    .catalogue
                    .terms(&application.permit_type)
                    .with_new_time_to_pay(&application.case, application.in_hand().0, now);
                cases
                    .advance(&transaction, application, case, clerk, Change::ClosureLifted)
                    .await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Each closure that has holds in it, with those holds. The soonest comes first.
    pub async fn closures_with_holds(&self) -> lasthop_db::Result<Vec<(Booking, Vec<Booking>)>> {
        let (now, mut found) = (self.cases.clock.now(), Vec::new());
        for closure in bookings::upcoming_closures(&self.database, now).await? {
            let holds = holds::against(&self.database, slice::from_ref(&closure), now).await?;
            if !holds.is_empty() {
                found.push((closure, holds));
            }
        }
        Ok(found)
    }
}
