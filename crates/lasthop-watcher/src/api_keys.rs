//! The keys that hosts call the API with.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use lasthop_db::{Reader, sql};
use lasthop_serve::tokens::Token;

use crate::Config;

/// The key is shown once. Only its hash is kept.
pub async fn create_key(config: &Config, name: &str) -> Result<Token> {
    ensure!(
        !name.trim().is_empty(),
        "give the key a name, such as that of the host which will use it"
    );
    let (database, key) = (config.open_database().await?, Token::generate("lh"));
    let transaction = database.write().await?;
    sql("INSERT INTO api_keys (hash, name, created_at) VALUES ($1, $2, $3)")
        .bind(key.hash())
        .bind(name.trim())
        .bind(Timestamp::now())
        .run(&transaction)
        .await?;
    transaction.commit().await?;
    database.close().await;
    Ok(key)
}

pub async fn is_known(reader: &Reader, key: &Token) -> lasthop_db::Result<bool> {
    sql("SELECT name FROM api_keys WHERE hash = $1").bind(key.hash()).exists(reader).await
}
