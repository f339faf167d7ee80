//! Makes a watch, and refuses it at once if its source does.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use jiff::SignedDuration;
use lasthop_db::{Reader, Transaction, sql};
use lasthop_serve::tokens::{Token, random_id};
use lasthop_wire::events::{Object, canonical};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::{Topic, Watch, WatchState, tokens};
use crate::{
    client::Blame,
    error::{Error, Result, invalid},
    people::{self, PersonId},
    sources::Source,
    subscriptions::{self, Interest},
    watcher::Watcher,
};

pub const NOT_SERVED: &str = "No `lasthop serve` is running with this config. Watches are stored, \
    but nothing is checked or sent until it is started.";
/// How long whoever makes a watch waits to hear what the source thinks of it.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
const TIME_TO_ANSWER: Duration = Duration::from_secs(2);
/// A watch can finish at its first check. A repeat of its request this soon is still the same watch.
const REPEATS_COME_WITHIN: SignedDuration = SignedDuration::from_mins(1);

pub struct NewWatch {
    pub person: PersonId,
    pub topic: Topic,
    /// Used at the source in place of the config's credential.
    pub token: Option<Token>,
    /// From a ticket.
    pub about: Object,
    /// Whether a model has chosen its words.
    pub by_assistant: bool,
}

/// Where `lasthop serve` runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Served {
    Here,
    Elsewhere,
    Nowhere,
}

impl NewWatch {
    pub fn of(person: PersonId, topic: Topic) -> Self {
        Self { person, topic, token: None, about: Object::new(), by_assistant: false }
    }
}

impl Watcher {
    /// It is `pending` if the source has not answered in time.
    pub async fn watch(&self, new: NewWatch, served: Served) -> Result<Watch> {
        let (source, deadline) = (self.source(&new.topic.source)?, Instant::now() + PATIENCE);
        people::find(&self.database, new.person.as_str()).await?;
        new.token.as_ref().map(tokens::check).transpose()?;
        let peer = source.client.peer(new.token.as_ref()).or_else(|it| invalid(it.to_string()))?;
        // Elsewhere the first check is left to do this, or a source's command would run twice.
        if served != Served::Elsewhere
            && source.rest.cause(self.clock.now()).is_none()
            && let Ok(Err(error)) = timeout_at(deadline, source.vet(&peer, &new.topic)).await
            && error.blame() == Blame::Watch
        {
            return invalid(error.to_string());
        }
        let transaction = self.database.write().await?;
        let watch = self.add_watch(&transaction, new).await?;
        transaction.commit().await?;
        if served == Served::Nowhere { Ok(watch) } else { self.first_check(watch, deadline).await }
    }

    async fn first_check(&self, mut watch: Watch, deadline: Instant) -> Result<Watch> {
        let mut pause = Duration::from_millis(2);
        while watch.state == WatchState::Pending && watch.reason.is_none() {
            if Instant::now() > deadline {
                return Ok(watch);
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 3 / 2);
            watch = match Watch::find(&self.database, &watch.id).await {
                Err(Error::NoSuchWatch) => return invalid("the source has refused this watch"),
                found => found?,
            };
        }
        if watch.state != WatchState::Failed || !watch.is_newcomer() {
            return Ok(watch);
        }
        let transaction = self.database.write().await?;
        let removal = sql("DELETE FROM watches WHERE id = $1 AND way IS NULL");
        removal.bind(&watch.id).run(&transaction).await?;
        self.check_now(&transaction, &watch).await?;
        transaction.commit().await?;
        invalid(watch.reason.unwrap_or_default())
    }

    /// The same request twice is one watch, also with a newer token. Repeating that of a failed watch
    /// tries it again.
    pub async fn add_watch(&self, transaction: &Transaction, new: NewWatch) -> Result<Watch> {
        let NewWatch { person, topic, token, about, by_assistant } = new;
        let own_token = token.as_ref().map(|token| (person.as_str(), token));
        let interest = Interest::new(self.source(&topic.source)?, &topic, own_token);
        people::find(transaction, person.as_str()).await?;
        let shared = subscriptions::id_of(transaction, &interest).await?;

        if let Some(earlier) = self.earlier(transaction, &person, &topic, shared.as_ref()).await? {
            if let Some(token) = token.as_ref().filter(|_| earlier.state != WatchState::Done) {
                self.store_token(transaction, &earlier, token).await?;
            }
            if earlier.state == WatchState::Done || earlier.state == WatchState::Active {
                return Ok(earlier);
            }
            sql(
                "UPDATE watches SET state = 'pending', reason = NULL WHERE id = $1 AND way IS NULL",
            )
            .bind(&earlier.id)
            .run(transaction)
            .await?;
            self.check_now(transaction, &earlier).await?;
            return Watch::find(transaction, &earlier.id).await;
        }
        let most = self.settings.limits.watches_per_person;
        if count_live(transaction, &person).await? >= most {
            return invalid(format!("a person can have at most {most} watches: stop one first"));
        }
        let subscription_id = match shared {
            Some(id) => id,
            None => self.add_subscription(transaction, &interest).await?,
        };
        let watch = sql("INSERT INTO watches (id, person_id, source, target, arguments, subscription_id, state, created_at, about, by_assistant)
             VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7, $8, $9) RETURNING *")
            .bind(random_id("wat"))
            .bind(person.as_str())
            .bind(&topic.source)
            .bind_json(&topic.target)
            .bind(canonical(&topic.arguments))
            .bind(subscription_id)
            .bind(self.clock.now())
            .bind_json(&about)
            .bind(by_assistant)
            .one(transaction, Watch::read)
            .await?;
        self.check_now(transaction, &watch).await?;
        Ok(watch)
    }

    async fn earlier(
        &self,
        reader: &Reader,
        person: &PersonId,
        topic: &Topic,
        subscription_id: Option<&String>,
    ) -> lasthop_db::Result<Option<Watch>> {
        sql("SELECT * FROM watches WHERE person_id = $1 AND (subscription_id = $2
                 OR (source = $3 AND target = $4 AND arguments = $5 AND finished_at IS NOT NULL AND created_at > $6))")
            .bind(person.as_str())
            .bind(subscription_id)
            .bind(&topic.source)
            .bind_json(&topic.target)
            .bind(canonical(&topic.arguments))
            .bind(self.clock.now() - REPEATS_COME_WITHIN)
            .optional(reader, Watch::read)
            .await
    }

    pub fn source(&self, name: &str) -> Result<&Source> {
        self.sources.get(name).ok_or_else(|| Source::unknown(self.sources.values()))
    }

    /// For a process that does not serve. One that does, on our database, has our push key.
    pub async fn look_for_service(&self) -> Result<Served> {
        let ours = self.push_keys.public_key(&self.database).await?;
        let local = match self.settings.listen {
            any if any.ip().is_unspecified() => SocketAddr::from((Ipv4Addr::LOCALHOST, any.port())),
            address => address,
        };
        let path = "/v1/push/key";
        for url in [format!("http://{local}{path}"), self.settings.public_url.join(path)] {
            let request = self.http.get(url).timeout(TIME_TO_ANSWER);
            let answer = async { request.send().await?.json::<Value>().await };
            if answer.await.is_ok_and(|answer| answer["public_key"] == *ours) {
                return Ok(Served::Elsewhere);
            }
        }
        Ok(Served::Nowhere)
    }
}

async fn count_live(reader: &Reader, person: &PersonId) -> lasthop_db::Result<u32> {
    sql("SELECT COUNT(subscription_id) AS live FROM watches WHERE person_id = $1")
        .bind(person.as_str())
        .one(reader, |row| row.get("live"))
        .await
}
