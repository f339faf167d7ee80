//! A source keeps one webhook for a user, a callback and a topic. If two tokens stand for one user
//! there, our two subscriptions take it from each other. So one moves to a callback of its own.

use lasthop_db::{Reader, Result, sql};

use super::{Subscription, queue_check};
use crate::{sources::Source, watcher::Watcher};

impl Subscription {
    pub fn callback_url(&self, source: &Source) -> String {
        let own = self.has_own_callback.then(|| format!("?{}", self.id));
        format!("{}{}", source.callback_url, own.unwrap_or_default())
    }

    /// For one that has the same id at the source: whether it is the same webhook there.
    pub fn shares_webhook_with(&self, other: &Self) -> bool {
        self.id != other.id
            && self.topic == other.topic
            && !(self.has_own_callback || other.has_own_callback)
    }
}

impl Watcher {
    /// Takes the id that the source has given. If that is another token's too, the subscription
    /// gets its own callback and no id, and must subscribe again.
    pub async fn accept_remote_id(
        &self,
        subscription: &mut Subscription,
        remote_id: &str,
    ) -> Result<()> {
        let is_new = subscription.remote_id.as_deref() != Some(remote_id);
        subscription.remote_id = Some(remote_id.to_owned());
        // A new id is stored at once, or two that subscribe together would not see each other.
        let may_race = is_new && subscription.sealed_token.is_some();
        if !may_race && self.rivals(&self.database, subscription, remote_id).await?.is_empty() {
            return Ok(());
        }
        let transaction = self.database.write().await?;
        for rival in self.rivals(&transaction, subscription, remote_id).await? {
            (subscription.has_own_callback, subscription.remote_id) = (true, None);
            // We have just replaced its secret at the source.
            queue_check(&transaction, &rival.topic.source, &rival.id, self.clock.now()).await?;
        }
        sql("UPDATE subscriptions SET remote_id = $1, has_own_callback = $2 WHERE id = $3")
            .bind(subscription.remote_id.as_ref())
            .bind(subscription.has_own_callback)
            .bind(&subscription.id)
            .run(&transaction)
            .await?;
        transaction.commit().await
    }

    /// Those with the same token may have each other's events. A token that fails to decrypt
    /// matches no other.
    pub fn have_same_token(&self, one: &Subscription, other: &Subscription) -> bool {
        let token = |Subscription { id, sealed_token, .. }: &Subscription| {
            let token = self.vault.unseal(sealed_token.as_ref()?, id);
            Some(token.map_or(id.clone(), |token| token.hash()))
        };
        token(one) == token(other)
    }

    async fn rivals(
        &self,
        reader: &Reader,
        subscription: &Subscription,
        remote_id: &str,
    ) -> Result<Vec<Subscription>> {
        let mut known =
            Subscription::known_as(reader, &subscription.topic.source, remote_id).await?;
        known.retain(|other| {
            subscription.shares_webhook_with(other) && !self.have_same_token(subscription, other)
        });
        Ok(known)
    }
}
