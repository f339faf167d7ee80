//! Finds the subscriptions that are due for a check.

use std::collections::{BTreeMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Database, Result};

use crate::{
    model::{ids::SubscriptionId, source::SourceName, sweep},
    store::{checks, locks::SUBSCRIPTION, queues::CHECKS},
    watching::sources::Sources,
};

/// A check is queued this much ahead of its time, so that it is not late.
const BETWEEN_SWEEPS: SignedDuration = SignedDuration::from_secs(1);
const QUEUED_AT_ONCE: usize = 500;

/// Queues the checks that are due, and one for each subscription not checked since this process has
/// had its source's config. Also at sources that have left the config, since their people must hear of that.
pub async fn queue_due_checks(
    database: &Database,
    sources: &Sources,
    now: Timestamp,
) -> Result<()> {
    let lanes = CHECKS.lanes(database).await?;
    let is_behind = |source: &str| {
        lanes.iter().any(|(lane, due_at)| lane == source && *due_at + BETWEEN_SWEEPS / 2 <= now)
    };
    let followed = checks::followed_sources(database).await?;
    for unwatched in sources.iter().filter(|source| !followed.contains(&source.name)) {
        unwatched.live.rest_if_idle();
    }
    for source in followed {
        let configured = sources.get(source.as_str()).map(|it| &it.configured);
        let started = configured.unwrap_or(&sources.configured).as_of(now);
        let answered = sources.get(source.as_str()).map_or(0, |source| source.live.answered.take());
        let most = sweep::allowance(answered, is_behind(source.as_str()));
        if most == 0 {
            continue;
        }
        let found = checks::due(database, &source, now + BETWEEN_SWEEPS, started, most).await?;
        // Ids are random, so neither kind of due check crowds out the other.
        let mut due = Vec::from_iter(BTreeMap::from_iter(found).into_iter().take(most as usize));
        sweep::bunch(&mut due, now);
        for part in due.chunks(QUEUED_AT_ONCE) {
            queue(database, &source, part, started, now).await?;
        }
    }
    Ok(())
}

/// It leaves out those that another node has queued meanwhile, or has locked.
async fn queue(
    database: &Database,
    source: &SourceName,
    due: &[(SubscriptionId, Timestamp)],
    started: Timestamp,
    now: Timestamp,
) -> Result<()> {
    let (transaction, mut ids) =
        (database.write().await?, Vec::from_iter(due.iter().map(|it| &it.0)));
    SUBSCRIPTION.take_free(&transaction, &ids).await?;
    ids.retain(|id| SUBSCRIPTION.is_held(&transaction, id));
    let still_due = checks::still_due(&transaction, &ids, now + BETWEEN_SWEEPS, started).await?;
    let still_due: HashSet<_> = still_due.into_iter().collect();
    let ours = due.iter().filter(|(id, _)| still_due.contains(id));
    let ours = Vec::from_iter(ours.map(|(id, due_at)| (source, id, *due_at)));
    checks::queue_all(&transaction, &ours).await?;
    transaction.commit().await
}
