//! Goes through all stored tokens: to encrypt them with the current key, or to find those that no key
//! here can read.

use lasthop_db::{Database, Reader, Result};

use super::keys::{Key, Vault};
use crate::{
    model::grant::Grant,
    model::ids::{GrantId, SubscriptionId},
    store::{self, locks::SUBSCRIPTION, tokens::StoredToken},
};

const TOKENS_AT_ONCE: u32 = 500;
const MOST_NAMED: usize = 20;
pub const HOW_TO_RECOVER: &str = "Put back the token_key or the key file that they were stored with, which \
    all nodes must share, and restart. Or give each a new token with PUT /v1/watches/{id}/token, and have people sign in again.";

pub async fn reencrypt(database: &Database, former: &[Key], key: &Key) -> Result<()> {
    let mut after = SubscriptionId::from("");
    while !former.is_empty()
        && let Some(page) = next_page(database, &mut after).await?
    {
        let mut resealed = Vec::new();
        for stored @ StoredToken { subscription: id, sealed } in &page {
            let token = former.iter().find_map(|former| former.unseal(sealed, id));
            let token = token.filter(|_| key.unseal(sealed, id).is_none());
            resealed.extend(token.map(|token| (stored, key.seal(&token, id))));
        }
        let transaction = database.write().await?;
        SUBSCRIPTION.take(&transaction, resealed.iter().map(|(it, _)| &it.subscription)).await?;
        for (stored, sealed) in &resealed {
            store::tokens::reseal(&transaction, stored, sealed).await?;
        }
        transaction.commit().await?;
    }
    let mut after = GrantId::from("");
    while !former.is_empty()
        && let Some(page) = next_grants(database, &mut after).await?
    {
        let transaction = database.write().await?;
        for grant @ Grant { id, sealed, .. } in &page {
            let sealed = sealed.as_deref().unwrap_or_default();
            if let Some(token) = former.iter().find_map(|former| former.unseal(sealed, id)) {
                store::grants::reseal(&transaction, grant, &key.seal(&token, id)).await?;
            }
        }
        transaction.commit().await?;
    }
    Ok(())
}

/// Names the watches whose token cannot be decrypted, if there are any.
pub async fn unreadable(reader: &Reader, vault: &Vault) -> Result<Option<String>> {
    let (mut after, mut count, mut named) = (SubscriptionId::from(""), 0, Vec::new());
    while let Some(page) = next_page(reader, &mut after).await? {
        for stored in page {
            if vault.unseal(&stored.sealed, &stored.subscription).is_some() {
                continue;
            }
            let watches = store::watches::ids_on(reader, &stored.subscription).await?;
            count += watches.len();
            named.extend(watches.iter().map(ToString::to_string));
            named.truncate(MOST_NAMED);
        }
    }
    let (named, more) = (named.join(", "), if count > MOST_NAMED { ", …" } else { "" });
    let watches = (count > 0).then(|| {
        format!("watches whose token was stored with another key: {count} ({named}{more})")
    });

    let (mut after, mut count) = (GrantId::from(""), 0);
    while let Some(page) = next_grants(reader, &mut after).await? {
        let is_unreadable = |it: &&Grant| {
            it.owner.is_some()
                && it.sealed.iter().all(|sealed| vault.unseal(sealed, &it.id).is_none())
        };
        count += page.iter().filter(is_unreadable).count();
    }
    let grants =
        (count > 0).then(|| format!("sign-ins that were stored with another key: {count}"));
    Ok(watches.into_iter().chain(grants).reduce(|first, second| format!("{first}; {second}")))
}

async fn next_grants(reader: &Reader, after: &mut GrantId) -> Result<Option<Vec<Grant>>> {
    let page = store::grants::page(reader, after, TOKENS_AT_ONCE).await?;
    let Some(last) = page.last() else { return Ok(None) };
    after.clone_from(&last.id);
    Ok(Some(page))
}

/// Moves `after` past the page.
async fn next_page(
    reader: &Reader,
    after: &mut SubscriptionId,
) -> Result<Option<Vec<StoredToken>>> {
    let page = store::tokens::page(reader, after, TOKENS_AT_ONCE).await?;
    let Some(last) = page.last() else { return Ok(None) };
    after.clone_from(&last.subscription);
    Ok(Some(page))
}
