//! The worker that tells a stored bulletin, a chunk of watches in each transaction.
//!
//! A chunk commits together with how far it got, under the subscription's lock. So a crash or a
//! second worker tells nobody twice, and the job only says that there is work.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Job, Next, Queue, Result, Transaction, Work};

use super::{
    reporter::Reporter,
    telling::{Bulletins, tell},
};
use crate::{
    model::{
        bulletin::{Bulletin, CHUNK},
        ids::SubscriptionId,
        new_event::NewEvent,
        person::PersonId,
    },
    store::{
        audiences::{self, Page},
        fan_outs::{self, FanOut},
        locks::{PERSON, SUBSCRIPTION},
        queues::FAN_OUTS,
    },
};

/// Then other subscriptions get their turn.
const CHUNKS_IN_A_ROW: usize = 8;
const WITHOUT_SOURCE_WAIT: SignedDuration = SignedDuration::from_mins(1);

pub struct FanOuts {
    pub database: Arc<Database>,
    pub reporter: Reporter,
}

enum Step {
    Told,
    /// Another transaction holds the next watch's person.
    WaitFor(PersonId),
    End(Next),
}

impl FanOuts {
    async fn tell_chunk(&self, transaction: &Transaction, id: &SubscriptionId) -> Result<Step> {
        SUBSCRIPTION.take(transaction, [id]).await?;
        let Some(FanOut { id: fan_out, source, bulletin, told_up_to }) =
            fan_outs::oldest(transaction, id).await?
        else {
            return Ok(Step::End(Next::Done));
        };
        // Its profile says what the events mean, so they wait for a config that names it again.
        let Some(source) = self.reporter.sources.get(source.as_str()) else {
            return Ok(Step::End(Next::Wait(self.reporter.clock.now() + WITHOUT_SOURCE_WAIT)));
        };
        let Bulletin { at, gap, events, audience } =
            Bulletin::read(&bulletin, self.reporter.uptime());
        let new = |event| NewEvent::new(&source.name, &source.profile.rules, event, at);
        let events = Vec::from_iter(events.into_iter().map(new));
        let bulletin = Bulletin { at, gap, events: Vec::from_iter(&events), audience };

        let most = (CHUNK / bulletin.weight().max(1)).max(1);
        let (after, among) = (told_up_to.as_ref(), bulletin.addressees());
        let page = Page { subscriptions: vec![id], fan_out, after, among, most };
        let members = audiences::members(transaction, &page).await?;
        let people = Vec::from_iter(members.into_iter().map(|member| member.person_id));
        // Waiting here would keep the subscription's webhooks waiting too.
        PERSON.take_free(transaction, people).await?;
        let mut watches = audiences::watches(transaction, &page).await?;
        let held = watches.iter().position(|watch| !PERSON.is_held(transaction, &watch.person));
        if held == Some(0) {
            return Ok(Step::WaitFor(watches.swap_remove(0).person));
        }
        let is_last = held.is_none() && watches.len() < most;
        watches.truncate(held.unwrap_or(most));
        match watches.last() {
            Some(last) if !is_last => {
                fan_outs::set_told_up_to(transaction, fan_out, &last.id).await?
            }
            _ => fan_outs::delete(transaction, fan_out).await?,
        }
        let bulletins = Bulletins::from([(id, bulletin)]);
        tell(&self.reporter, transaction, &bulletins, fan_out, watches).await?;
        Ok(Step::Told)
    }
}

impl Work for FanOuts {
    const QUEUE: Queue = FAN_OUTS;
    const ONLY_LOOKS: bool = true;

    type Loaded = ();
    type Report = Next;

    /// On SQLite each more adds a chunk to the time that another write may wait.
    fn concurrency(&self, _: &str) -> u32 {
        2
    }

    async fn attempt(&self, job: &Job, (): (), _: Timestamp) -> Result<Next> {
        let id = SubscriptionId::from(job.subject.as_str());
        for _ in 0..CHUNKS_IN_A_ROW {
            let transaction = self.database.write().await?;
            let step = self.tell_chunk(&transaction, &id).await?;
            transaction.commit().await?;
            match step {
                Step::Told => {}
                Step::WaitFor(person) => {
                    let transaction = self.database.write().await?;
                    PERSON.take(&transaction, [&person]).await?;
                    transaction.commit().await?;
                }
                Step::End(next) => return Ok(next),
            }
        }
        Ok(Next::Continue)
    }

    /// Its record writes nothing. A bulletin that is stored meanwhile makes the job run again.
    async fn lock(&self, _: &Transaction, _: &[(&Job, &Next)]) -> Result<()> {
        Ok(())
    }

    async fn record(&self, _: &Transaction, _: &Job, next: &Next, _: Timestamp) -> Result<Next> {
        Ok(*next)
    }
}
