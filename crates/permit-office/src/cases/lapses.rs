//! The worker that advances a case when its deadline has passed.

use jiff::Timestamp;
use lasthop_db::{Job, Next, Queue, Reader, Result, Transaction, Work};
use permit_rules::Town;

use crate::{
    cases::{advance::Cases, closures, money},
    model::{
        application::Application,
        lapse::{Excuse, Lapse},
        principal::Principal,
    },
    store::{applications, locks::APPLICATION, queues, restores},
};

pub struct Lapses {
    cases: Cases,
}

impl Lapses {
    pub fn new(cases: Cases) -> Self {
        Self { cases }
    }
}

impl Work for Lapses {
    const QUEUE: Queue = queues::LAPSES;

    type Loaded = ();
    type Report = ();

    fn concurrency(&self, _lane: &str) -> u32 {
        16
    }

    /// There is nothing to do outside the database.
    async fn attempt(&self, _: &Job, (): (), _: Timestamp) -> Result<()> {
        Ok(())
    }

    async fn lock(&self, transaction: &Transaction, batch: &[(&Job, &())]) -> Result<()> {
        APPLICATION.take(transaction, batch.iter().map(|(job, _)| &job.subject)).await
    }

    async fn lock_free(
        &self,
        transaction: &Transaction,
        batch: &[(&Job, &())],
    ) -> Result<Vec<bool>> {
        let ids = Vec::from_iter(batch.iter().map(|(job, _)| &job.subject));
        APPLICATION.take_free(transaction, &ids).await?;
        Ok(ids.iter().map(|id| APPLICATION.is_held(transaction, id)).collect())
    }

    async fn record(
        &self,
        transaction: &Transaction,
        job: &Job,
        _: &(),
        now: Timestamp,
    ) -> Result<Next> {
        let catalogue = &self.cases.catalogue;
        let application = applications::existing(transaction, &job.subject.as_str().into()).await?;
        let terms = catalogue.terms(&application.permit_type);
        let Some(lapsed) = application.case.lapse(&terms, now) else {
            return Ok(application.case.lapses_at().map_or(Next::Done, Next::Wait));
        };
        let excuse = excuse(transaction, &application, &catalogue.town).await?;
        match Lapse::decide(&application, lapsed, excuse, &catalogue.town, now) {
            Lapse::WaitUntil(time) => Ok(Next::Wait(time)),
            Lapse::Advance(case, change) => {
                let actor = Principal::office();
                self.cases.advance(transaction, application, *case, &actor, change).await?;
                Ok(Next::Done)
            }
        }
    }
}

async fn excuse(reader: &Reader, application: &Application, town: &Town) -> Result<Option<Excuse>> {
    if money::is_being_confirmed(reader, application).await?
        || restores::unsettled_since(reader).await?.is_some()
    {
        return Ok(Some(Excuse::MayHavePaid));
    }
    // A change that lapses costs the citizen nothing, since their permit stands.
    let is_at_stake = application.case.pay_by().is_some() && !application.case.is_changing();
    let cannot_pay = is_at_stake && closures::is_closed(reader, application, town).await?;
    Ok(cannot_pay.then_some(Excuse::PlaceClosed))
}
