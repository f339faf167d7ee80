//! What we follow at sources. Watches with the same topic and credential share one subscription.
//!
//! A *check* looks at one, in whichever of the `ways` fits it. One is queued when a watch comes or
//! goes, after a `gap` or the end of a stream, and by the sweep: when it is due, and after a start.

mod checks;
mod collisions;
mod endings;
mod retries;
mod secrets;
mod sweep;

pub use checks::Checks;
use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, Work, sql};
use lasthop_serve::tokens::{Token, random_id, sha256_hex};
use lasthop_wire::{events::canonical, signing::WebhookSecret};
use secrets::Secrets;
use serde_json::json;

use crate::{sources::Source, watcher::Watcher, watches::Topic};

#[derive(Clone)]
pub struct Subscription {
    pub id: String,
    pub topic: Topic,
    pub sealed_token: Option<Vec<u8>>,
    pub secrets: Secrets,
    /// The source's id for it, once it has given one.
    pub remote_id: Option<String>,
    pub has_own_callback: bool,
    /// When the source drops its webhook, unless that is refreshed.
    pub lapses_at: Option<Timestamp>,
    /// What its stream has reported, until that has passed.
    pub stream_error: Option<String>,
    /// Whether polls make up for what its webhooks miss.
    pub is_polled: bool,
    /// A webhook's cursor also passes events that the source gave up on, so none moves this one.
    pub cursor: Option<String>,
    /// It has moved past no event, so it can wait for the check's own commit.
    pub has_unsaved_cursor: bool,
    pub polled_at: Option<Timestamp>,
    /// Whether no node has served for a while since `polled_at`. Only one with no cursor has it.
    pub was_unattended: bool,
    endings: u32,
    failures: u32,
}

/// What a watch asks of its source.
pub struct Interest<'a> {
    topic: Topic,
    /// With its person. It is shared with nobody else, since it can be replaced.
    own_token: Option<(&'a str, &'a Token)>,
}

impl<'a> Interest<'a> {
    pub fn new(source: &Source, topic: &Topic, own_token: Option<(&'a str, &'a Token)>) -> Self {
        let mut topic = topic.clone();
        if topic.target.event().is_some() {
            topic.arguments = source.profile.rules.complete(&topic.arguments);
        }
        Self { topic, own_token }
    }

    fn identity(&self) -> String {
        let Topic { source, target, arguments } = &self.topic;
        let owner = self.own_token.map(|(person, _)| person);
        sha256_hex(json!([source, target, canonical(arguments), owner]).to_string())
    }
}

impl Subscription {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            topic: Topic::read(row)?,
            sealed_token: row.optional("token")?,
            secrets: Secrets::read(row)?,
            remote_id: row.optional("remote_id")?,
            has_own_callback: row.get("has_own_callback")?,
            lapses_at: row.optional("lapses_at")?,
            stream_error: row.optional("stream_error")?,
            is_polled: row.get("is_polled")?,
            cursor: row.optional("cursor")?,
            has_unsaved_cursor: false,
            polled_at: row.optional("polled_at")?,
            was_unattended: row.get("was_unattended")?,
            endings: row.get("endings")?,
            failures: row.get("failures")?,
        })
    }

    pub async fn find(reader: &Reader, id: &str) -> Result<Option<Self>> {
        let query = sql("SELECT * FROM subscriptions WHERE id = $1").keyed();
        query.bind(id).optional(reader, Self::read).await
    }

    /// Two of ours are one at the source if their tokens stand for the same user.
    pub async fn known_as(reader: &Reader, source: &str, remote_id: &str) -> Result<Vec<Self>> {
        sql("SELECT * FROM subscriptions WHERE source = $1 AND remote_id = $2")
            .keyed()
            .bind(source)
            .bind(remote_id)
            .all(reader, Self::read)
            .await
    }

    pub async fn being_checked(reader: &Reader, source: &str) -> Result<Vec<Self>> {
        let mut subscriptions = Vec::new();
        for id in Checks::QUEUE.in_flight(reader, source).await? {
            subscriptions.extend(Self::find(reader, &id).await?);
        }
        Ok(subscriptions)
    }

    pub async fn store_cursor(&self, transaction: &Transaction) -> Result<()> {
        let update = sql("UPDATE subscriptions SET cursor = $1 WHERE id = $2");
        update.bind(self.cursor.as_ref()).bind(&self.id).run(transaction).await.map(drop)
    }

    /// Whether a poll can fetch what a quicker way has missed.
    pub fn can_catch_up(&self) -> bool {
        self.is_polled && self.cursor.is_some()
    }

    /// A check follows, which has its watches say so.
    pub async fn store_stream_error(
        &self,
        transaction: &Transaction,
        now: Timestamp,
    ) -> Result<()> {
        let update = sql("UPDATE subscriptions SET stream_error = $1 WHERE id = $2");
        update.bind(self.stream_error.as_ref()).bind(&self.id).run(transaction).await?;
        queue_check(transaction, &self.topic.source, &self.id, now).await
    }

    /// A watch that joined a moment ago keeps it, and has queued a check of its own.
    async fn remove_if_unused(&self, transaction: &Transaction) -> Result<()> {
        sql("DELETE FROM subscriptions WHERE id = $1 AND NOT EXISTS (SELECT id FROM watches WHERE subscription_id = $1)")
            .bind(&self.id)
            .run(transaction)
            .await
            .map(drop)
    }
}

pub async fn id_of(reader: &Reader, interest: &Interest<'_>) -> Result<Option<String>> {
    let query = sql("SELECT id FROM subscriptions WHERE identity = $1");
    query.bind(interest.identity()).optional(reader, |row| row.get("id")).await
}

impl Watcher {
    pub async fn add_subscription(
        &self,
        transaction: &Transaction,
        interest: &Interest<'_>,
    ) -> crate::error::Result<String> {
        let (id, topic) = (random_id("sub"), &interest.topic);
        let sealed =
            interest.own_token.map(|(_, token)| self.vault.seal(token, &id)).transpose()?;
        sql("INSERT INTO subscriptions (id, identity, source, target, arguments, token, secret, secret_at, failures)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0)")
            .bind(&id)
            .bind(interest.identity())
            .bind(&topic.source)
            .bind_json(&topic.target)
            .bind(canonical(&topic.arguments))
            .bind(sealed.as_deref())
            .bind(String::from(WebhookSecret::generate()))
            .bind(self.clock.now())
            .run(transaction)
            .await?;
        Ok(id)
    }
}

pub async fn queue_check(
    transaction: &Transaction,
    source: &str,
    id: &str,
    due_at: Timestamp,
) -> Result<()> {
    sql("UPDATE subscriptions SET checked_at = NULL, refresh_at = NULL WHERE id = $1")
        .bind(id)
        .run(transaction)
        .await?;
    Checks::QUEUE.add(transaction, source, id, due_at).await
}
