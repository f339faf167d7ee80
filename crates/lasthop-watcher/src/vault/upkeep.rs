//! Brings all stored tokens under the current key when the service starts, and reports those that
//! no key here can read.

use lasthop_db::{Database, DatabaseUrl, Reader, Result, sql};
use lasthop_serve::checkup::Checkup;

use super::{Key, Vault};
use crate::{watcher::Watcher, watches};

const TOKENS_AT_ONCE: u32 = 500;
const MOST_NAMED: usize = 20;
const NO_KEY: &str = "Set token_key. Until then no watch can be given a token.";
const MEND_TOKENS: &str = "Put back the token_key or the key file that they were stored with, which \
    all nodes must share, and restart. Or give each a new token with PUT /v1/watches/{id}/token.";

struct Stored {
    subscription_id: String,
    sealed: Vec<u8>,
}

impl Watcher {
    /// For `serve` alone. Trouble with the key stops only the watches that have a token.
    pub async fn secure_tokens(&mut self) -> Result<()> {
        if let Some(file) = &self.vault.file {
            let text = file.read_or_create().map_err(|error| format!("{error:#}"));
            self.vault.current = text.map(|text| Key::of(&text));
        }
        let Self { vault, database, settings, clock, .. } = &*self;
        match &vault.current {
            Ok(key) => {
                vault.encrypt_anew(database, key).await?;
                forget_stored_key(database, &settings.database).await?;
                vault.join_nodes(database, clock.now()).await?;
            }
            Err(fault) => tracing::error!("token_key: {fault}. {NO_KEY}"),
        }
        if let Some(fault) = vault.unreadable_tokens(database).await? {
            tracing::error!("token_key: {fault}. {MEND_TOKENS}");
            // The right file will be put over this one, which new tokens depend on by then.
            if let (Some(file), Ok(key)) = (&vault.file, &vault.current)
                && let Err(error) = file.keep_spare(&key.fingerprint)
            {
                tracing::error!("token_key: {error:#}");
            }
        }
        Ok(())
    }

    /// For `lasthop check`.
    pub async fn check_token_key(&self, checkup: &mut Checkup) {
        let Self { vault, database, .. } = self;
        match (&vault.current, &vault.file) {
            (_, None) => checkup.ok("token_key", "it is set"),
            (Ok(_), Some(file)) => {
                let path = file.path();
                let detail = format!("the key is in {}, which no backup holds", path.display());
                checkup.ok("token_key", detail);
            }
            (Err(fault), Some(file)) if file.exists() => {
                let advice = "Run this as the service's user, put the file back, or set token_key.";
                return checkup.fail("token_key", fault, advice);
            }
            (Err(_), Some(file)) => {
                let detail = format!("there is no key in {} yet", file.path().display());
                let advice = "`lasthop serve` makes it if it can write there. Or set token_key.";
                checkup.warn("token_key", detail, advice);
            }
        }
        vault.check_nodes(database, self.clock.now(), checkup).await;
        match vault.unreadable_tokens(database).await {
            Ok(None) => {}
            Ok(Some(fault)) => checkup.fail("tokens", fault, MEND_TOKENS),
            Err(error) => checkup.fail("tokens", error, "Check again."),
        }
    }
}

impl Vault {
    async fn encrypt_anew(&self, database: &Database, key: &Key) -> Result<()> {
        let mut after = String::new();
        while !self.former.is_empty()
            && let Some(page) = next_tokens(database, &mut after).await?
        {
            let transaction = database.write().await?;
            for Stored { subscription_id: id, sealed } in page {
                let token = self.former.iter().find_map(|former| former.unseal(&sealed, &id));
                let Some(token) = token.filter(|_| key.unseal(&sealed, &id).is_none()) else {
                    continue;
                };
                // Another node may have replaced the token meanwhile.
                sql("UPDATE subscriptions SET token = $1 WHERE id = $2 AND token = $3")
                    .bind(key.seal(&token, &id).as_slice())
                    .bind(&id)
                    .bind(sealed.as_slice())
                    .run(&transaction)
                    .await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Says which watches they belong to.
    async fn unreadable_tokens(&self, reader: &Reader) -> Result<Option<String>> {
        let (mut after, mut count, mut named) = (String::new(), 0, Vec::new());
        while let Some(page) = next_tokens(reader, &mut after).await? {
            for stored in page {
                if self.unseal(&stored.sealed, &stored.subscription_id).is_ok() {
                    continue;
                }
                let watches = watches::sharing(reader, &stored.subscription_id).await?;
                count += watches.len();
                named.extend(watches.into_iter().map(|watch| watch.id));
                named.truncate(MOST_NAMED);
            }
        }
        let (named, more) = (named.join(", "), if count > MOST_NAMED { ", …" } else { "" });
        Ok((count > 0).then(|| {
            format!("watches whose token was stored with another key: {count} ({named}{more})")
        }))
    }
}

/// The next page, past which it moves `after`.
async fn next_tokens(reader: &Reader, after: &mut String) -> Result<Option<Vec<Stored>>> {
    let page = sql(
        "SELECT id, token FROM subscriptions WHERE token IS NOT NULL AND id > $1 ORDER BY id LIMIT $2",
    )
    .bind(&*after)
    .bind(TOKENS_AT_ONCE)
    .all(reader, |row| Ok(Stored { subscription_id: row.get("id")?, sealed: row.get("token")? }))
    .await?;
    let Some(last) = page.last() else { return Ok(None) };
    after.clone_from(&last.subscription_id);
    Ok(Some(page))
}

/// The key that version 0.1 kept in the database, once no token depends on it.
async fn forget_stored_key(database: &Database, url: &DatabaseUrl) -> Result<()> {
    let transaction = database.write().await?;
    let removed = sql("DELETE FROM keys WHERE name = 'tokens'").run(&transaction).await?;
    transaction.commit().await?;
    if removed > 0
        && let Err(error) = scrub_keys(database, url).await
    {
        tracing::warn!(%error, "the old key for tokens may linger in the database's files");
    }
    Ok(())
}

async fn scrub_keys(database: &Database, url: &DatabaseUrl) -> Result<()> {
    if matches!(url, DatabaseUrl::Sqlite(_)) {
        return database.scrub().await;
    }
    // Autovacuum never comes for one dead row, so the table is rewritten.
    let transaction = database.write().await?;
    sql("LOCK TABLE keys NOWAIT").run(&transaction).await?;
    sql("CLUSTER keys USING keys_pkey").run(&transaction).await?;
    transaction.commit().await
}
