//! Replaces a subscription's webhook secret every month.

use jiff::Timestamp;
use lasthop_db::{Database, Result, Transaction};
use lasthop_wire::signing::WebhookSecret;

use crate::{model::subscription::Subscription, store};

/// The new secret is stored before the source hears of it.
pub async fn rotate_if_due(
    database: &Database,
    subscription: &mut Subscription,
    now: Timestamp,
) -> Result<()> {
    if !subscription.secrets.is_due_for_rotation(now) {
        return Ok(());
    }
    let (transaction, id) = (database.write().await?, &subscription.id);
    store::subscriptions::rotate_secret(&transaction, id, WebhookSecret::generate(), now).await?;
    let stored = store::subscriptions::find(&transaction, id).await?;
    transaction.commit().await?;
    if let Some(stored) = stored {
        subscription.secrets = stored.secrets;
    }
    Ok(())
}

/// After a refresh that the source has accepted.
pub async fn drop_old_if_due(
    transaction: &Transaction,
    subscription: &Subscription,
    now: Timestamp,
) -> Result<()> {
    if subscription.secrets.can_drop_old(now) {
        store::subscriptions::drop_old_secret(transaction, &subscription.id).await?;
    }
    Ok(())
}
