//! Every event becomes a notice here, however it arrived.

use std::collections::BTreeMap;

use lasthop_db::{Result, Transaction};
use lasthop_serve::logs;

use super::handle::Ledger;
use crate::{
    model::{arrivals::Arrivals, ids::WatchId, new_event::NewEvent, watch::Watch},
    store::{deliveries, locks::PERSON, new_notices},
};

/// Stores a notice for each event, with a delivery for each active contact, unless its watch has had
/// the event or a later one, or the profile keeps it silent. The watches must have been read since
/// their people were locked.
pub async fn add(
    ledger: &Ledger,
    transaction: &Transaction,
    events: &[(&Watch, &NewEvent)],
) -> Result<()> {
    debug_assert!(events.iter().all(|(watch, _)| PERSON.is_held(transaction, &watch.person)));
    let Arrivals { notices, advances, overtaking_stored, overtaking_new } = Arrivals::of(events);
    // First, so that a thread which this empties is woken for its new delivery.
    cancel_overtaken(transaction, overtaking_stored).await?;
    let added = ledger.add_all(transaction, &notices).await?;
    new_notices::advance_watches(transaction, &advances).await?;
    cancel_overtaken(transaction, overtaking_new).await?;

    let received = Vec::from_iter(added.into_iter().map(|it| (it.event_id.to_owned(), it.notice)));
    transaction.after_commit(move || {
        logs::together(|| {
            for (event, notice) in received {
                let watch = notice.watch_id.as_ref().map(WatchId::as_str);
                tracing::info!(event, notice = notice.id.0, watch, "received");
            }
        });
    });
    Ok(())
}

async fn cancel_overtaken(
    transaction: &Transaction,
    latest: BTreeMap<&WatchId, i64>,
) -> Result<()> {
    let watches = Vec::from_iter(latest.into_iter().map(|(id, revision)| (id, Some(revision))));
    deliveries::cancel_for_watches(transaction, &watches, "a later event overtook it").await?;
    Ok(())
}
