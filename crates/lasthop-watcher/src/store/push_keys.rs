//! The VAPID keys.

use lasthop_channels::KeyId;
use lasthop_db::{Reader, Result, Transaction, sql};

/// As PKCS #8.
pub async fn secret(reader: &Reader, id: KeyId) -> Result<Vec<u8>> {
    sql("SELECT secret FROM push_keys WHERE id = $1").bind(id.0).one(reader).await
}

pub async fn newest(reader: &Reader) -> Result<KeyId> {
    sql("SELECT MAX(id) AS id FROM push_keys").one(reader).await.map(KeyId)
}

pub async fn newest_first(reader: &Reader) -> Result<Vec<KeyId>> {
    let ids: Vec<i64> = sql("SELECT id FROM push_keys ORDER BY id DESC").all(reader).await?;
    Ok(ids.into_iter().map(KeyId).collect())
}

pub async fn add(transaction: &Transaction, secret: &[u8]) -> Result<()> {
    sql("INSERT INTO push_keys (id, secret) SELECT COALESCE(MAX(id), 0) + 1, $1 FROM push_keys")
        .bind(secret)
        .execute(transaction)
        .await
}
