//! A source may terminate a subscription, accept it again, and terminate it again at once. That is a
//! refusal too.

use std::time::Duration;

use jiff::Timestamp;
use lasthop_db::{Database, Result, Transaction};
use lasthop_mcp_client::Error as ClientError;
use lasthop_wire::{codes, events::Termination};

use crate::{model::subscription::Subscription, store, watching::sources::SourceError};

const PROBATION: Duration = Duration::from_secs(2);

/// Only the first termination queues a check. After that, checks keep to their own schedule. The
/// caller has locked the subscription.
pub async fn note(
    transaction: &Transaction,
    Subscription { id, topic, .. }: &Subscription,
    Termination { error }: &Termination,
    now: Timestamp,
) -> Result<()> {
    match store::subscriptions::add_termination(transaction, id, error["code"].as_i64()).await? {
        Some(1) => store::checks::queue(transaction, &topic.source, id, now).await,
        _ => Ok(()),
    }
}

/// For a subscription that the source has just accepted: if it was terminated before, it must now
/// hold for a moment. Gives the refusal if it does not.
pub async fn probation(
    database: &Database,
    subscription: &mut Subscription,
) -> Result<Option<SourceError>> {
    if subscription.terminations == 0 {
        return Ok(None);
    }
    tokio::time::sleep(PROBATION).await;
    let transaction = database.write().await?;
    let (count, code) =
        store::subscriptions::reset_terminations(&transaction, subscription).await?;
    transaction.commit().await?;
    subscription.terminations = count;
    let code = codes::modern(code.and_then(|code| code.try_into().ok()).unwrap_or_default());
    let message = "the subscription is ended as soon as it is made".into();
    Ok((count > 0).then(|| ClientError::Rpc { code, message }.into()))
}
