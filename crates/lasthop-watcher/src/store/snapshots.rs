//! The last value of each polled tool. It is read only when a result differs from it.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::{ids::SubscriptionId, tool_result::Snapshot};

pub async fn find(
    reader: &Reader,
    id: &SubscriptionId,
    fingerprint: &str,
) -> Result<Option<String>> {
    let query = sql("SELECT value FROM snapshots WHERE subscription_id = $1 AND fingerprint = $2");
    query.bind(id).bind(fingerprint).optional(reader).await
}

/// It passes over a subscription that is gone.
pub async fn save(transaction: &Transaction, all: &[(&SubscriptionId, &Snapshot)]) -> Result<()> {
    sql("INSERT INTO snapshots (subscription_id, fingerprint, value) SELECT id, $2, $3 FROM subscriptions WHERE id = $1
         ON CONFLICT (subscription_id) DO UPDATE SET fingerprint = excluded.fingerprint, value = excluded.value")
    .on_postgres("INSERT INTO snapshots (subscription_id, fingerprint, value)
         SELECT new.* FROM unnest($1, $2, $3) AS new (id, fingerprint, value) JOIN subscriptions USING (id)
         ON CONFLICT (subscription_id) DO UPDATE SET fingerprint = excluded.fingerprint, value = excluded.value")
    .bind_each(all.iter().map(|it| it.0))
    .bind_each(all.iter().map(|it| &it.1.fingerprint))
    .bind_each(all.iter().map(|it| &it.1.value))
    .execute(transaction)
    .await
}
