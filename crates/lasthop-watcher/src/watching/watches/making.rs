//! Makes a watch, and refuses it at once if its source does.

use std::time::Duration;

use jiff::SignedDuration;
use lasthop_db::{Reader, Transaction};
use lasthop_serve::tokens::{Token, random_id};
use lasthop_wire::events::Object;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::{
    access,
    advice::Advice,
    handle::{Watches, queue_check},
    locking::lock_watch,
    lookup::find_watch,
    service::Served,
    tokens,
    trying::{first_reading, vet},
};
use crate::{
    model::{
        error::{Error, Result, invalid},
        gap::FIRST_CHECK_TIMEOUT,
        person::PersonId,
        reading::Reading,
        request::WatchRequest,
        source::Blame,
        subscription::Access,
        terms::Terms,
        topic::Topic,
        watch::{Author, Watch, WatchState},
    },
    store::{self, deadlocks::despite_deadlocks, watches::NewRow},
    watching::{sources::SourceError, subscriptions::adding},
};

const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// A watch can finish at its first check. A repeat of its request this soon is still the same watch.
const REPEATS_COME_WITHIN: SignedDuration = SignedDuration::from_mins(1);

pub struct NewWatch {
    pub person: PersonId,
    pub topic: Topic,
    pub terms: Terms,
    /// Used at the source in place of the config's credential.
    pub token: Option<Token>,
    /// From a ticket.
    pub about: Object,
    pub author: Author,
    pub is_dry_run: bool,
}

pub struct Made {
    /// `None` after a dry run.
    pub watch: Option<Watch>,
    /// The value now, if the source has given one.
    pub reading: Option<Value>,
    pub holds: Option<bool>,
    pub advice: Vec<Advice>,
}

struct NeedsSignIn;

impl NewWatch {
    pub fn of(person: PersonId, request: WatchRequest) -> Result<Self> {
        let is_dry_run = request.dry_run == Some(true);
        let (topic, terms) = request.read()?;
        Ok(Self { is_dry_run, ..Self::on(person, topic, terms) })
    }

    pub fn on(person: PersonId, topic: Topic, terms: Terms) -> Self {
        let (token, about, author) = (None, Object::new(), Author::Host);
        Self { person, topic, terms, token, about, author, is_dry_run: false }
    }
}

impl Watches {
    /// The watch is `pending` if the source has not answered in time.
    pub async fn create(&self, new: NewWatch, served: Served) -> Result<Made> {
        let deadline = Instant::now() + FIRST_CHECK_TIMEOUT;
        self.sources.named(new.topic.source.as_str())?;
        // `lasthop mcp` makes its person with their first watch.
        if !(new.is_dry_run && new.author == Author::LocalAssistant) {
            store::people::require(&self.database, &new.person).await?;
        }
        let tried = self.ask_source(&new, served, deadline).await?;
        let mut advice =
            Advice::on(&self.database, &new.person, &new.terms, new.author, &self.ledger.policy)
                .await?;
        advice.extend(tried.is_err().then_some(Advice::NeedsSignIn));
        let tried = tried.unwrap_or_default();
        let (holds, reading) = (tried.as_ref().and_then(Reading::holds), tried.map(|it| it.brief));
        let reading = reading.and_then(|brief| serde_json::from_str(&brief).ok());
        if new.is_dry_run {
            return Ok(Made { watch: None, reading, holds, advice });
        }

        let mut watch = despite_deadlocks(|| self.add_alone(&new)).await?;
        if served != Served::Nowhere {
            watch = self.await_first_check(watch, deadline).await?;
        }
        let (reading, holds) = (reading.or(watch.last_reading()), holds.or(watch.holds));
        Ok(Made { watch: Some(watch), reading, holds, advice })
    }

    async fn add_alone(&self, new: &NewWatch) -> Result<Watch> {
        let transaction = self.database.write().await?;
        let (NewWatch { person, author, token, .. }, source) =
            (new, self.sources.named(new.topic.source.as_str())?);
        let access =
            access::choose(&transaction, source, (person, *author), token.as_ref()).await?;
        let watch = self.add(&transaction, new, access.clone()).await?;
        access::confirm(&transaction, source, person, &access).await?;
        Ok(transaction.commit().await.map(|()| watch)?)
    }

    /// Gives a reading only where no first check will. A source that is down refuses no real watch.
    async fn ask_source(
        &self,
        new: &NewWatch,
        served: Served,
        deadline: Instant,
    ) -> Result<Result<Option<Reading>, NeedsSignIn>> {
        let NewWatch { person, topic, terms, token, .. } = new;
        let (source, now) = (self.sources.named(topic.source.as_str())?, self.clock.now());
        token.as_ref().map(tokens::check).transpose()?;
        let grant =
            access::grant_of(&self.database, person, source).await?.filter(|_| token.is_none());
        let peer = match &grant {
            Some(grant) => self.grants.peer(source, Some(grant)),
            None => Ok(source.peer(token.as_ref()).or_else(|it| invalid(it.to_string()))?),
        };
        let asking = async {
            source.live.retry_after.cause(now).map_or(Ok(()), Err)?;
            let peer = &peer?;
            match served {
                _ if new.is_dry_run => first_reading(source, peer, topic, terms, now).await,
                Served::Nowhere => first_reading(source, peer, topic, terms, now).await,
                // Its first check vets the topic. Vetting here too would start a command twice.
                Served::Elsewhere if source.config.is_a_command() && terms.pointer.is_none() => {
                    Ok(None)
                }
                _ => vet(source, peer, topic, terms).await.map(|()| None),
            }
        };
        let outcome = match new.is_dry_run {
            true => asking.await,
            false => timeout_at(deadline, asking).await.unwrap_or(Ok(None)),
        };
        match outcome.map_err(|it| if grant.is_some() { SourceError::of_sign_in(it) } else { it }) {
            Ok(reading) => Ok(Ok(reading)),
            Err(error) if new.is_dry_run || error.blame() == Blame::Watch => {
                invalid(error.to_string())
            }
            Err(error) if error.blame() == Blame::SignIn => Ok(Err(NeedsSignIn)),
            Err(_) => Ok(Ok(None)),
        }
    }

    /// For a caller that must lock the person before it adds or resumes a watch on this topic.
    pub async fn lock_topic(&self, transaction: &Transaction, topic: &Topic) -> Result<()> {
        let source = self.sources.named(topic.source.as_str())?;
        adding::lock(transaction, &adding::interest_in(source, topic, Access::Configured)).await?;
        Ok(())
    }

    /// The same request twice is one watch, also with a newer token. It locks the topic, its
    /// subscription and the person.
    pub async fn add(
        &self,
        transaction: &Transaction,
        new: &NewWatch,
        access: Access<'_>,
    ) -> Result<Watch> {
        let NewWatch { person, topic, terms, token, about, author, .. } = new;
        let (source, now) = (self.sources.named(topic.source.as_str())?, self.clock.now());
        let interest = adding::interest_in(source, topic, access);
        let shared = adding::lock(transaction, &interest).await?;
        store::locking::person(transaction, person).await?.ok_or(Error::NoSuchPerson)?;

        let since = now - REPEATS_COME_WITHIN;
        let earlier =
            store::watches::duplicate_of(transaction, person, topic, terms, shared.as_ref(), since);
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
        let row = NewRow { id, person, topic, subscription, about, terms, author: *author };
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
        if matches!(watch.state, WatchState::Done | WatchState::Active | WatchState::Paused) {
            return find_watch(transaction, &watch.id).await;
        }
        store::watches::reset_if_unaccepted(transaction, &watch.id).await?;
        queue_check(transaction, &watch, self.clock.now()).await?;
        find_watch(transaction, &watch.id).await
    }

    /// A watch that the source refuses from the start is removed.
    async fn await_first_check(&self, watch: Watch, deadline: Instant) -> Result<Watch> {
        let watch = match await_check(&self.database, watch, Some(deadline)).await {
            Err(Error::NoSuchWatch) => return invalid("the source has refused this watch"),
            checked => checked?,
        };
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

/// Gives the watch once it is no longer pending, or at the deadline.
pub(super) async fn await_check(
    reader: &Reader,
    mut watch: Watch,
    deadline: Option<Instant>,
) -> Result<Watch> {
    let deadline = deadline.unwrap_or_else(|| Instant::now() + FIRST_CHECK_TIMEOUT);
    let mut pause = Duration::from_millis(2);
    while watch.state == WatchState::Pending && watch.reason.is_none() && Instant::now() < deadline
    {
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 3 / 2);
        watch = find_watch(reader, &watch.id).await?;
    }
    Ok(watch)
}
