//! Moves a person's watches to a subscription of their own. The caller has locked both subscriptions,
//! and the person.

use lasthop_db::{Result, Transaction, sql};

use crate::model::{ids::SubscriptionId, person::PersonId};

/// A new subscription goes on from where the other is.
pub async fn copy_progress(
    transaction: &Transaction,
    from: &SubscriptionId,
    to: &SubscriptionId,
) -> Result<()> {
    for statement in [
        "UPDATE subscriptions SET (cursor, is_polled, polled_at, memory) = (
             SELECT cursor, is_polled, polled_at, memory FROM subscriptions WHERE id = $1
         ) WHERE id = $2",
        "INSERT INTO snapshots (subscription_id, fingerprint, value)
         SELECT $2, fingerprint, value FROM snapshots WHERE subscription_id = $1",
    ] {
        sql(statement).bind(from).bind(to).execute(transaction).await?;
    }
    Ok(())
}

pub async fn move_watches(
    transaction: &Transaction,
    person: &PersonId,
    from: &SubscriptionId,
    to: &SubscriptionId,
) -> Result<()> {
    sql("UPDATE watches SET subscription_id = $3, round = 0, accepted_after = 0,
             joined_after = (SELECT COALESCE(MAX(id), 0) FROM fan_outs WHERE subscription_id = $3)
         WHERE person_id = $1 AND subscription_id = $2")
    .bind(person)
    .bind(from)
    .bind(to)
    .execute(transaction)
    .await
}

/// Its checks have failed for want of a sign-in, and its stream had the one before.
pub async fn start_afresh(transaction: &Transaction, id: &SubscriptionId) -> Result<()> {
    sql("UPDATE subscriptions SET failures = 0, stream_id = NULL, stream_node = NULL WHERE id = $1")
        .bind(id)
        .execute(transaction)
        .await
}
