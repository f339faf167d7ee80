use super::Database;
use crate::{engines::Engine, error::Result, rows::sql};

const SECRET: &str = "SELECT secret FROM keys WHERE name = $1";

impl Database {
    /// A key that is made on first use and then kept, so that it outlives restarts and restores.
    pub async fn key(&self, name: &str, generate: impl FnOnce() -> Vec<u8>) -> Result<Vec<u8>> {
        let transaction = self.write().await?;
        sql("INSERT INTO keys (name, secret) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING")
            .bind(name)
            .bind(generate().as_slice())
            .execute(&transaction)
            .await?;
        let key = sql(SECRET).bind(name).one(&transaction).await?;
        transaction.commit().await?;
        Ok(key)
    }

    /// It makes no key, and so writes nothing.
    pub async fn stored_key(&self, name: &str) -> Result<Option<Vec<u8>>> {
        sql(SECRET).bind(name).optional(self).await
    }

    /// Says whether there was such a key.
    pub async fn forget_key(&self, name: &str) -> Result<bool> {
        let transaction = self.write().await?;
        let removed = sql("DELETE FROM keys WHERE name = $1").bind(name).run(&transaction).await?;
        transaction.commit().await.map(|()| removed > 0)
    }

    /// Removes forgotten keys from the database's files.
    pub async fn scrub_keys(&self) -> Result<()> {
        if matches!(self.engine, Engine::Sqlite(_)) {
            return self.scrub().await;
        }
        // Autovacuum never comes for one dead row, so the table is rewritten.
        let transaction = self.write().await?;
        sql("LOCK TABLE keys NOWAIT").execute(&transaction).await?;
        sql("CLUSTER keys USING keys_pkey").execute(&transaction).await?;
        transaction.commit().await
    }
}
