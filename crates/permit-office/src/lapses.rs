//! What happens when nobody acts in time: an unpaid hold expires, a request for documents ends as
//! the catalogue says, and a deposit goes back.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Job, Next, Queue, Result, Transaction, Work};

use crate::{
    Office, applications::Application, closures, history::Change, payments::is_being_confirmed,
    principals::Principal, restores,
};

const WHILE_CONFIRMING: SignedDuration = SignedDuration::from_mins(1);

pub struct Lapses(pub Arc<Office>);

/// A job that comes too early finds the new time in the application, so none is ever taken back.
pub async fn schedule(transaction: &Transaction, application: &Application) -> Result<()> {
    match application.case.lapses_at() {
        Some(at) => Lapses::QUEUE.add(transaction, "all", &application.id, at).await,
        None => Ok(()),
    }
}

impl Work for Lapses {
    const QUEUE: Queue = Queue("lapses");

    type Report = ();

    fn concurrency(&self, _lane: &str) -> u32 {
        16
    }

    /// There is nothing to do outside the database.
    async fn attempt(&self, _: &Job, _: Timestamp) -> Result<()> {
        Ok(())
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        _: &(),
        now: Timestamp,
    ) -> Result<Next> {
        let (office, before) = (&self.0, Application::existing(transaction, &job.subject).await?);
        let Some(case) = before.case.lapse(&office.catalogue.terms(&before.permit_type), now)
        else {
            return Ok(before.case.lapses_at().map_or(Next::Done, Next::Wait));
        };
        // The citizen has paid in time, even if their bank is slow to say so.
        // Or they may have, in the time that a restore has lost.
        if is_being_confirmed(transaction, &before).await?
            || restores::unsettled_since(transaction).await?.is_some()
        {
            return Ok(Next::Wait(now + WHILE_CONFIRMING));
        }
        // Nobody can pay for a closed place. If its day comes, it is the town that has failed.
        if before.case.pay_by().is_some() && !closures::on(transaction, &before).await?.is_empty() {
            if now < before.plan.starts_at {
                return Ok(Next::Wait(before.plan.starts_at));
            }
            let case = before.case.cancel_as_closed(&office.catalogue.town, now);
            let change = Change::Cancelled { reason: case.detail().unwrap_or_default().into() };
            office.advance(transaction, before, case, &Principal::office(), change).await?;
            return Ok(Next::Done);
        }
        let change = match before.case.status().is_finished() {
            true => Change::deposit_returned(&before.case, &case, ""),
            false => Change::Lapsed,
        };
        office.advance(transaction, before, case, &Principal::office(), change).await?;
        Ok(Next::Done)
    }
}
