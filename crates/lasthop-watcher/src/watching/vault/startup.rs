//! Brings all stored tokens under the current key when the service starts.

use lasthop_db::{Clock, Database, Result};

use super::{
    keys::{Key, LEGACY_KEY, Vault},
    stored::{self, HOW_TO_RECOVER},
};

const NO_KEY: &str = "Set token_key. Until then no watch can be given a token.";

impl Vault {
    /// For `serve` alone. Trouble with the key stops only the watches that have a token.
    pub async fn secure_tokens(&mut self, database: &Database, clock: &Clock) -> Result<()> {
        if let Some(file) = &self.file {
            let text = file.read_or_create().map_err(|error| format!("{error:#}"));
            self.current = text.map(|text| Key::of(&text));
        }
        match &self.current {
            Ok(key) => {
                stored::reencrypt(database, &self.former, key).await?;
                forget_legacy_key(database).await?;
                self.join_nodes(database, clock.now()).await?;
            }
            Err(fault) => tracing::error!("token_key: {fault}. {NO_KEY}"),
        }
        if let Some(fault) = stored::unreadable(database, self).await? {
            tracing::error!("token_key: {fault}. {HOW_TO_RECOVER}");
            // The operator will replace this key file with the right one. Tokens that are stored
            // until then need this key, so a copy of it is kept.
            if let (Some(file), Ok(key)) = (&self.file, &self.current)
                && let Err(error) = file.keep_spare(&key.fingerprint)
            {
                tracing::error!("token_key: {error:#}");
            }
        }
        Ok(())
    }
}

/// Call this only once no token is encrypted with the legacy key.
async fn forget_legacy_key(database: &Database) -> Result<()> {
    if database.forget_key(LEGACY_KEY).await?
        && let Err(error) = database.scrub_keys().await
    {
        tracing::warn!(%error, "the old key for tokens may linger in the database's files");
    }
    Ok(())
}
