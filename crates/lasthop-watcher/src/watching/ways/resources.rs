//! A subscription to a resource says only that it has changed, which queues a check. So each node may
//! hold its own, and if one breaks in silence, the next reading on the interval finds the change.

use std::{sync::Arc, time::Duration};

use futures_util::{FutureExt, StreamExt};
use lasthop_db::{Clock, Database};
use lasthop_mcp_client::{Changes, Error as ClientError};
use lasthop_serve::tokens::random_id;
use tokio::time::{Instant, sleep, timeout};

use super::{
    check::{Check, Fault},
    streams::MOST_PER_SOURCE,
};
use crate::{
    model::{ids::SubscriptionId, source::SourceName, watch::Way},
    store::{self, locks::SUBSCRIPTION},
};

const BETWEEN_CHECKS: Duration = Duration::from_secs(1);
/// One that ends sooner is opened again only at the next reading.
const SHORTEST_LIFE: Duration = Duration::from_secs(10);
/// Another node may have deleted the subscription.
const BETWEEN_LOOKS: Duration = Duration::from_secs(300);

struct Listener {
    database: Arc<Database>,
    clock: Clock,
    source: SourceName,
    subscription: SubscriptionId,
}

/// Says how the resource's changes reach us.
pub async fn subscribe(check: &Check<'_>, uri: &str) -> Result<Way, Fault> {
    let Check { source, subscription, .. } = check;
    let streams = &source.live.streams;
    if streams.has_any(&subscription.id) {
        return Ok(Way::Stream);
    }
    if !source.config.modes.contains(&Way::Stream) || streams.count() >= MOST_PER_SOURCE {
        return Ok(Way::Poll);
    }
    let changes = match check.peer.changes_of(uri).await {
        Ok(Some(changes)) => changes,
        Err(error) if error.is_unreachable() && !matches!(error, ClientError::Silent) => {
            return Err(error.into());
        }
        _ => return Ok(Way::Poll),
    };
    let end = source.live.closing.child_token();
    streams.add(subscription.id.clone(), random_id("stream").into(), end.clone());
    let listener = Listener {
        database: check.database.clone(),
        clock: check.clock.clone(),
        source: source.name.clone(),
        subscription: subscription.id.clone(),
    };
    tokio::spawn(async move {
        let opened = Instant::now();
        let listened = end.run_until_cancelled(listener.listen(changes)).await;
        end.cancel();
        if matches!(listened, Some(Ok(()))) && opened.elapsed() >= SHORTEST_LIFE {
            drop(listener.queue_check().await);
        }
    });
    Ok(Way::Stream)
}

impl Listener {
    async fn listen(&self, changes: Changes) -> lasthop_db::Result<()> {
        let mut changes = changes.fuse();
        while store::subscriptions::find(&self.database, &self.subscription).await?.is_some() {
            match timeout(BETWEEN_LOOKS, changes.next()).await {
                Ok(None) => break,
                Ok(Some(())) => {
                    while let Some(Some(())) = changes.next().now_or_never() {}
                    self.queue_check().await?;
                    sleep(BETWEEN_CHECKS).await;
                }
                Err(_) => {}
            }
        }
        Ok(())
    }

    async fn queue_check(&self) -> lasthop_db::Result<()> {
        let (transaction, id) = (self.database.write().await?, &self.subscription);
        SUBSCRIPTION.take(&transaction, [id]).await?;
        store::checks::queue(&transaction, &self.source, id, self.clock.now()).await?;
        transaction.commit().await
    }
}
