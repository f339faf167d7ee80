//! Notices that have no watch, and go through the same outbox: a direct one that the host has in
//! hand, and the watcher's own.

use jiff::SignedDuration;
use lasthop_db::{Transaction, sql};
use lasthop_serve::{
    public_url::web_url,
    tokens::{random_id, sha256_hex},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::{
    error::{Error, Result, invalid},
    notices::{Kind, NoticeRef},
    people::{self, PersonId},
    receipts::UNREACHABLE_AFTER,
    watcher::Watcher,
};

const LONGEST_KEY: usize = 255;
const TESTS_AN_HOUR: u32 = 5;

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DirectNotice {
    /// A push shows it and the body, also on a locked screen.
    #[schema(min_length = 1, examples("Your sample order has shipped"))]
    title: String,
    #[schema(examples("It should arrive on Friday."))]
    body: Option<String>,
    /// An http or https URL.
    #[schema(examples("https://shop.example/orders/1"))]
    link: Option<String>,
}

impl Watcher {
    /// Gives the notice's id. The same key for the same person is the same notice.
    pub async fn tell(&self, person: &PersonId, key: &str, notice: DirectNotice) -> Result<i64> {
        if key.is_empty() || key.len() > LONGEST_KEY {
            return invalid(format!("Idempotency-Key: it has 1 to {LONGEST_KEY} characters"));
        }
        if notice.title.trim().is_empty() {
            return invalid("title: it must not be empty");
        }
        if notice.link.as_deref().is_some_and(|link| web_url(link).is_none()) {
            return invalid("link: expected an http or https URL");
        }
        let digest = sha256_hex(json!([person, key, notice]).to_string());

        let (transaction, person) = (self.database.write().await?, person.as_str());
        people::find(&transaction, person).await?;
        let earlier = sql("SELECT * FROM notices
             WHERE person_id = $1 AND kind = 'direct' AND event_hash = $2 AND watch_id IS NULL")
        .bind(person)
        .bind(sha256_hex(key))
        .optional(&transaction, NoticeRef::read)
        .await?;
        let stored = match earlier {
            Some(earlier) if earlier.digest == digest => earlier,
            Some(_) => return invalid("Idempotency-Key: it was used before, for another notice"),
            None => {
                let new =
                    Unwatched { kind: Kind::Direct, person, key, digest, data: json!(notice) };
                let new = self.store(&transaction, new).await?;
                self.dispatch(&transaction, &new, &self.direct_profile).await?;
                new
            }
        };
        transaction.commit().await?;
        Ok(stored.id)
    }

    pub async fn send_test(&self, person: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        let lately: u32 = sql("SELECT COUNT(*) AS tests FROM notices WHERE person_id = $1 AND kind = 'test' AND created_at > $2")
            .bind(person)
            .bind(self.clock.now() - SignedDuration::from_hours(1))
            .one(&transaction, |row| row.get("tests"))
            .await?;
        if lately >= TESTS_AN_HOUR {
            return Err(Error::TooMany("there have been too many test messages this hour"));
        }
        let notice = self.own_notice(&transaction, Kind::Test, person, &random_id("test")).await?;
        if !self.queue_for_person(&transaction, &notice, None).await? {
            return invalid("the person has no active contact");
        }
        Ok(transaction.commit().await?)
    }

    pub async fn own_notice(
        &self,
        transaction: &Transaction,
        kind: Kind,
        person: &str,
        key: &str,
    ) -> lasthop_db::Result<NoticeRef> {
        self.own_notice_with(transaction, kind, person, key, json!({"kind": kind})).await
    }

    pub async fn own_notice_with(
        &self,
        transaction: &Transaction,
        kind: Kind,
        person: &str,
        key: &str,
        data: Value,
    ) -> lasthop_db::Result<NoticeRef> {
        let digest = random_id("own");
        self.store(transaction, Unwatched { kind, person, key, digest, data }).await
    }

    async fn store(
        &self,
        transaction: &Transaction,
        new: Unwatched<'_>,
    ) -> lasthop_db::Result<NoticeRef> {
        sql("INSERT INTO notices (kind, person_id, event_id, event_hash, digest, data, created_at, overdue_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id, person_id, watch_id, digest")
        .bind(new.kind.to_string())
        .bind(new.person)
        .bind(new.key)
        .bind(sha256_hex(new.key))
        .bind(new.digest)
        .bind_json(&new.data)
        .bind(self.clock.now())
        .bind((new.kind == Kind::Direct).then(|| self.clock.now() + UNREACHABLE_AFTER))
        .one(transaction, NoticeRef::read)
        .await
    }
}

struct Unwatched<'a> {
    kind: Kind,
    person: &'a str,
    key: &'a str,
    digest: String,
    data: Value,
}
