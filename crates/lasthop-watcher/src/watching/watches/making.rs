//! Makes a watch, and refuses it at once if its source does.

use std::time::Duration;

use jiff::SignedDuration;
use lasthop_db::Transaction;
use lasthop_serve::tokens::{Token, random_id};
use lasthop_wire::events::Object;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    handle::{Watches, queue_check},
    locking::lock_watch,
    lookup::find_watch,
    service::Served,
    tokens,
};
use crate::{
    model::{
        error::{Error, Result, invalid},
        gap::FIRST_CHECK_TIMEOUT,
        person::PersonId,
        source::Blame,
        topic::Topic,
        watch::{Watch, WatchState},
    },
    store::{self, watches::NewRow},
    watching::subscriptions::adding,
};

const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// A watch can finish at its first check. A repeat of its request this soon is still the same watch.
const REPEATS_COME_WITHIN: SignedDuration = SignedDuration::from_mins(1);

pub struct NewWatch {
    pub person: PersonId,
    pub topic: Topic,
    /// Used at the source in place of the config's credential.
    pub token: Option<Token>,
    /// From a ticket.
    pub about: Object,
    /// Whether a model chose the topic's arguments.
    pub by_assistant: bool,
}

impl NewWatch {
    pub fn of(person: PersonId, topic: Topic) -> Self {
        Self { person, topic, token: None, about: Object::new(), by_assistant: false }
    }
}

impl Watches {
    /// The watch is `pending` if the source has not answered in time.
    pub async fn create(&self, new: NewWatch, served: Served) -> Result<Watch> {
        let source = self.sources.named(new.topic.source.as_str())?;
        let deadline = Instant::now() + FIRST_CHECK_TIMEOUT;
        store::people::require(&self.database, &new.person).await?;
        new.token.as_ref().map(tokens::check).transpose()?;
        let peer = source.peer(new.token.as_ref()).or_else(|it| invalid(it.to_string()))?;
        // If another process is serving, its first check vets the topic. Vetting here too would
        // start a source's command twice.
        if served != Served::Elsewhere
            && source.retry_after.cause(self.clock.now()).is_none()
            && let Ok(Err(error)) = timeout_at(deadline, source.vet(&peer, &new.topic)).await
            && error.blame() == Blame::Watch
        {
            return invalid(error.to_string());
        }
        let transaction = self.database.write().await?;
        let watch = self.add(&transaction, new).await?;
        transaction.commit().await?;
        if served == Served::Nowhere {
            Ok(watch)
        } else {
            self.await_first_check(watch, deadline).await
        }
    }

    /// For a caller that must lock the person before it adds or resumes a watch on this topic.
    pub async fn lock_topic(&self, transaction: &Transaction, topic: &Topic) -> Result<()> {
        let source = self.sources.named(topic.source.as_str())?;
        adding::lock(transaction, &adding::interest_in(source, topic, None)).await?;
        Ok(())
    }

    /// The same request twice is one watch, also with a newer token. It locks the topic, its
    /// subscription and the person.
    pub async fn add(&self, transaction: &Transaction, new: NewWatch) -> Result<Watch> {
        let NewWatch { person, topic, token, about, by_assistant } = &new;
        let (source, now) = (self.sources.named(topic.source.as_str())?, self.clock.now());
        let interest = adding::interest_in(source, topic, token.as_ref().map(|it| (person, it)));
        let shared = adding::lock(transaction, &interest).await?;
        store::locking::person(transaction, person).await?.ok_or(Error::NoSuchPerson)?;

        let since = now - REPEATS_COME_WITHIN;
        let earlier =
            store::watches::duplicate_of(transaction, person, topic, shared.as_ref(), since);
        if let Some(earlier) = earlier.await? {
            return self.repeat(transaction, earlier, token.as_ref()).await;
        }
        let most = self.most_per_person;
        if store::watches::count_live(transaction, person).await? >= most {
            return invalid(format!("a person can have at most {most} watches: stop one first"));
        }
        let subscription = &match shared {
            Some(id) => id,
            None => adding::add(transaction, &self.vault, &interest, now).await?,
        };
        let id = random_id("wat").into();
        let row = NewRow { id, person, topic, subscription, about, by_assistant: *by_assistant };
        let watch = store::watches::insert(transaction, row, now).await?;
        queue_check(transaction, &watch, now).await?;
        Ok(watch)
    }

    /// Repeating the request of a watch that does not work tries the watch again.
    async fn repeat(
        &self,
        transaction: &Transaction,
        watch: Watch,
        token: Option<&Token>,
    ) -> Result<Watch> {
        if let Some(token) = token.filter(|_| watch.state != WatchState::Done) {
            self.store_token(transaction, &watch, token).await?;
        }
        if matches!(watch.state, WatchState::Done | WatchState::Active) {
            return Ok(watch);
        }
        store::watches::reset_if_unaccepted(transaction, &watch.id).await?;
        queue_check(transaction, &watch, self.clock.now()).await?;
        find_watch(transaction, &watch.id).await
    }

    /// A watch that the source refuses from the start is removed.
    async fn await_first_check(&self, mut watch: Watch, deadline: Instant) -> Result<Watch> {
        let mut pause = Duration::from_millis(2);
        while watch.state == WatchState::Pending && watch.reason.is_none() {
            if Instant::now() > deadline {
                return Ok(watch);
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
            watch = match store::watches::find(&self.database, &watch.id).await? {
                Some(found) => found,
                None => return invalid("the source has refused this watch"),
            };
        }
        if watch.state != WatchState::Failed || !watch.is_unaccepted() {
            return Ok(watch);
        }
        let transaction = self.database.write().await?;
        if let Some(watch) = lock_watch(&transaction, &watch.id).await? {
            store::watches::delete_if_unaccepted(&transaction, &watch.id).await?;
            queue_check(&transaction, &watch, self.clock.now()).await?;
        }
        transaction.commit().await?;
        invalid(watch.reason.unwrap_or_default())
    }
}
