//! Makes the subscription that a watch needs.

use jiff::Timestamp;
use lasthop_db::Transaction;
use lasthop_serve::tokens::random_id;
use lasthop_wire::signing::WebhookSecret;

use crate::{
    model::{
        error::Result,
        ids::SubscriptionId,
        subscription::{Access, Interest},
        topic::Topic,
    },
    store::{
        self,
        locks::{SUBSCRIPTION, TOPIC},
    },
    watching::{sources::Source, vault::Vault},
};

pub fn interest_in<'a>(source: &Source, topic: &Topic, access: Access<'a>) -> Interest<'a> {
    let mut topic = topic.clone();
    if topic.target.event().is_some() {
        topic.arguments = source.profile.rules.complete(&topic.arguments);
    }
    Interest { topic, access }
}

/// Gives the subscription if there is one. Until the transaction ends, nobody else makes or deletes it.
pub async fn lock(
    transaction: &Transaction,
    interest: &Interest<'_>,
) -> lasthop_db::Result<Option<SubscriptionId>> {
    let identity = interest.identity();
    TOPIC.take(transaction, [&identity]).await?;
    let id = store::subscriptions::id_of(transaction, &identity).await?;
    SUBSCRIPTION.take(transaction, &id).await?;
    // A check may have deleted it while we waited.
    Ok(id.filter(|id| SUBSCRIPTION.is_held(transaction, id)))
}

/// After [`lock`] has found none.
pub async fn add(
    transaction: &Transaction,
    vault: &Vault,
    interest: &Interest<'_>,
    now: Timestamp,
) -> Result<SubscriptionId> {
    let id = SubscriptionId::from(random_id("sub"));
    let sealed = match interest.access {
        Access::Token(_, token) => Some(vault.seal(token, &id)?),
        Access::Configured | Access::SignedIn(_) => None,
    };
    let secret = WebhookSecret::generate();
    store::subscriptions::insert(transaction, &id, interest, sealed.as_deref(), secret, now)
        .await?;
    SUBSCRIPTION.take_free(transaction, [&id]).await?;
    Ok(id)
}
