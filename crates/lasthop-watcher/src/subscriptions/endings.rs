//! A source may end a subscription, take it again, and end it again at once. That is a refusal too.

use std::time::Duration;

use jiff::Timestamp;
use lasthop_db::{Database, Result, Transaction, sql};
use lasthop_wire::{codes, events::Termination};

use super::{Subscription, queue_check};
use crate::{client::SourceError, ways::Fault};

const PROBATION: Duration = Duration::from_secs(2);

impl Subscription {
    /// Whether the source has ended it since it last held.
    pub fn was_ended(&self) -> bool {
        self.endings > 0
    }

    /// After the first, its checks keep to their own schedule.
    pub async fn note_ending(
        &self,
        transaction: &Transaction,
        Termination { error }: &Termination,
        now: Timestamp,
    ) -> Result<()> {
        let endings: Option<u32> =
            sql("UPDATE subscriptions SET endings = endings + 1, ended_with = $1 WHERE id = $2 RETURNING endings")
                .bind(error["code"].as_i64())
                .bind(&self.id)
                .optional(transaction, |row| row.get("endings"))
                .await?;
        match endings {
            Some(1) => queue_check(transaction, &self.topic.source, &self.id, now).await,
            _ => Ok(()),
        }
    }

    /// For one that has just been taken: if it was ended before, it must hold for a moment.
    pub async fn see_that_it_holds(&mut self, database: &Database) -> Result<(), Fault> {
        if self.endings == 0 {
            return Ok(());
        }
        tokio::time::sleep(PROBATION).await;
        let transaction = database.write().await?;
        let (endings, code): (u32, Option<i64>) =
            sql("UPDATE subscriptions SET endings = CASE WHEN endings = $1 THEN 0 ELSE endings END
             WHERE id = $2 RETURNING endings, ended_with")
            .bind(self.endings)
            .bind(&self.id)
            .one(&transaction, |row| Ok((row.get("endings")?, row.optional("ended_with")?)))
            .await?;
        transaction.commit().await?;
        self.endings = endings;
        if endings == 0 {
            return Ok(());
        }
        let code = codes::modern(code.and_then(|code| code.try_into().ok()).unwrap_or_default());
        Err(SourceError::Rpc {
            code,
            message: "the subscription is ended as soon as it is made".into(),
        }
        .into())
    }
}
