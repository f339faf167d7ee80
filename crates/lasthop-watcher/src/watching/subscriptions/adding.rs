//! Makes the subscription that a watch needs.

use jiff::Timestamp;
use lasthop_db::Transaction;
use lasthop_serve::tokens::{Token, random_id};
use lasthop_wire::signing::WebhookSecret;

use crate::{
    model::{
        error::Result, ids::SubscriptionId, person::PersonId, subscription::Interest, topic::Topic,
    },
    store,
    watching::{sources::Source, vault::Vault},
};

pub fn interest_in<'a>(
    source: &Source,
    topic: &Topic,
    own_token: Option<(&'a PersonId, &'a Token)>,
) -> Interest<'a> {
    let mut topic = topic.clone();
    if topic.target.event().is_some() {
        topic.arguments = source.profile.rules.complete(&topic.arguments);
    }
    Interest { topic, own_token }
}

pub async fn add(
    transaction: &Transaction,
    vault: &Vault,
    interest: &Interest<'_>,
    now: Timestamp,
) -> Result<SubscriptionId> {
    let id = SubscriptionId::from(random_id("sub"));
    let sealed = interest.own_token.map(|(_, token)| vault.seal(token, &id)).transpose()?;
    let secret = WebhookSecret::generate();
    store::subscriptions::insert(transaction, &id, interest, sealed.as_deref(), secret, now)
        .await?;
    Ok(id)
}
