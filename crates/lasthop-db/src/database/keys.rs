use crate::{Database, Result, sql};

impl Database {
    /// A key that is made on first use and then kept, so that it outlives restarts and restores.
    pub async fn key(&self, name: &str, generate: impl FnOnce() -> Vec<u8>) -> Result<Vec<u8>> {
        let transaction = self.write().await?;
        sql("INSERT INTO keys (name, secret) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING")
            .bind(name)
            .bind(generate().as_slice())
            .run(&transaction)
            .await?;
        let key = sql("SELECT secret FROM keys WHERE name = $1")
            .bind(name)
            .one(&transaction, |row| row.get("secret"))
            .await?;
        transaction.commit().await?;
        Ok(key)
    }
}
