//! A read-only tool or a resource, read on an interval. Each works with a server that knows nothing of us.

use jiff::SignedDuration;

use super::{
    check::{Check, Fault, Finding},
    resources,
};
use crate::{
    model::{
        tool_result::{Compared, Past},
        topic::{Polled, Readable},
        watch::Way,
    },
    store::snapshots,
};

const JITTER: f64 = 0.05;

pub async fn read(check: &Check<'_>, polled: &Polled) -> Result<Finding, Fault> {
    let Check { source, peer, subscription, .. } = check;
    // First, so that no change falls between the reading and the subscription.
    let way = match &polled.read {
        Readable::Tool(_) => Way::Tool,
        Readable::Resource(uri) => resources::subscribe(check, uri).await?,
    };
    let past = Past { is_first: subscription.is_new(), memory: subscription.round.memory.clone() };
    let now = check.clock.now();
    let (look, turn) = source.look(peer, polled, &subscription.topic.arguments, past).await?;
    let snapshot = match look.differs_from() {
        Some(last) => snapshots::find(check.database, &subscription.id, last).await?,
        None => None,
    };
    let Compared { reading, kept, stale_in } = turn.run(move || look.compare(snapshot, now)).await;

    let jitter = 1.0 + JITTER * (2.0 * fastrand::f64() - 1.0);
    let check_in = check.spread(polled.every.0.mul_f64(jitter));
    let check_in = check_in.min(stale_in.unwrap_or(SignedDuration::MAX));
    Ok(Finding { reading: Some(Box::new(reading)), kept: Some(kept), ..Finding::of(way, check_in) })
}
