//! A source keeps one webhook for a user, a callback and a topic. If two tokens stand for one user
//! there, our two subscriptions take that webhook from each other. So one moves to a callback of its own.

use lasthop_db::{Clock, Database, Reader, Result};

use crate::{
    model::subscription::{RemoteId, Subscription},
    store::{
        self,
        locks::{SUBSCRIPTION, TOPIC},
    },
    watching::vault::Vault,
};

/// Takes the id that the source has given. If another token's subscription has that id too, this
/// one gets its own callback and no id, and must subscribe again.
pub async fn accept_remote_id(
    database: &Database,
    vault: &Vault,
    clock: &Clock,
    subscription: &mut Subscription,
    remote_id: &RemoteId,
) -> Result<()> {
    let is_new = subscription.remote_id.as_ref() != Some(remote_id);
    subscription.remote_id = Some(remote_id.clone());
    // A new id is stored at once and under a lock, or two that subscribe together would not see
    // each other.
    let may_race = is_new && !subscription.uses_configured_access();
    if !may_race && colliding(database, vault, subscription, remote_id).await?.is_empty() {
        return Ok(());
    }
    let transaction = database.write().await?;
    TOPIC.take(&transaction, [format!("{}/{remote_id}", subscription.topic.source)]).await?;
    let others = colliding(&transaction, vault, subscription, remote_id).await?;
    let ids = Vec::from_iter(others.iter().chain([&*subscription]).map(|it| &it.id));
    SUBSCRIPTION.take(&transaction, ids).await?;
    for other in others {
        (subscription.has_own_callback, subscription.remote_id) = (true, None);
        // We have just replaced the other subscription's secret at the source.
        store::checks::queue(&transaction, &other.topic.source, &other.id, clock.now()).await?;
    }
    store::subscriptions::save_callback(&transaction, subscription).await?;
    transaction.commit().await
}

/// Subscriptions with the same token may have each other's events. A token that fails to decrypt
/// matches no other.
pub fn have_same_token(vault: &Vault, one: &Subscription, other: &Subscription) -> bool {
    let token = |Subscription { id, sealed_token, .. }: &Subscription| {
        let token = vault.unseal(sealed_token.as_ref()?, id);
        Some(token.map_or(id.to_string(), |token| token.hash()))
    };
    one.owner == other.owner && token(one) == token(other)
}

async fn colliding(
    reader: &Reader,
    vault: &Vault,
    subscription: &Subscription,
    remote_id: &RemoteId,
) -> Result<Vec<Subscription>> {
    let mut known =
        store::subscriptions::known_as(reader, &subscription.topic.source, remote_id).await?;
    known.retain(|other| {
        subscription.shares_webhook_with(other) && !have_same_token(vault, subscription, other)
    });
    Ok(known)
}
