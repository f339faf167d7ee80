//! Every event becomes a notice here, however it arrived.

use std::collections::BTreeMap;

use lasthop_db::{Result, Transaction};
use lasthop_serve::logs;

use super::{
    handle::Ledger,
    holding::{Told, hold_back},
    rations::Rations,
};
use crate::{
    model::{
        arrivals::Arrivals,
        ids::WatchId,
        new_event::{NewEvent, WatchAdvance},
        watch::Watch,
    },
    store::{
        deliveries,
        locks::PERSON,
        new_notices::{self, WatchChange},
    },
};

type Advances<'a> = BTreeMap<&'a WatchId, (&'a Watch, WatchAdvance)>;

/// Stores a notice for each event, with a delivery for each active contact, unless its watch has had
/// the event or a later one, does not want it, or holds it back. The watches must have been read since
/// their people were locked. Gives those that were to tell only once, for the caller to finish.
pub async fn add<'a>(
    ledger: &Ledger,
    transaction: &Transaction,
    events: &[(&'a Watch, &'a NewEvent)],
) -> Result<Vec<&'a Watch>> {
    debug_assert!(events.iter().all(|(watch, _)| PERSON.is_held(transaction, &watch.person)));
    let Arrivals { news, advances, overtaking_stored, overtaking_new, spent } =
        Arrivals::of(events);
    // First, so that a thread which this empties is woken for its new delivery.
    cancel_overtaken(transaction, overtaking_stored).await?;
    let told = hold_back(ledger, transaction, news).await?;
    tell(ledger, transaction, &told, &advances).await?;
    cancel_overtaken(transaction, overtaking_new).await?;
    Ok(spent.into_values().collect())
}

/// Each notice that is no repeat presses its watch's brake.
pub(super) async fn tell(
    ledger: &Ledger,
    transaction: &Transaction,
    told: &Told<'_>,
    advances: &Advances<'_>,
) -> Result<()> {
    let mut rations = Rations::of(ledger, transaction, told.iter().map(|it| it.0)).await?;
    let mut notices = Vec::new();
    for (watch, event) in told {
        let notice = event.notice_for(watch, rations.voice_of(watch));
        rations.count(&watch.person, notice.details.has_assistant_words);
        notices.push(notice);
    }
    let (added, now) = (ledger.add_all(transaction, &notices).await?, ledger.clock.now());

    let change = |&(watch, advance): &(&Watch, _)| WatchChange { advance, brake: watch.brake };
    let mut changes = BTreeMap::from_iter(advances.iter().map(|(&id, it)| (id, change(it))));
    let watches = BTreeMap::from_iter(told.iter().map(|&(watch, _)| (&watch.id, watch)));
    for id in added.iter().filter_map(|it| it.notice.watch_id.as_ref()) {
        let watch = watches[id];
        if ledger.policy.brakes(watch) {
            let as_it_is =
                WatchAdvance { revision: watch.revision, sets_end: false, ends_at: None };
            let change = changes.entry(&watch.id).or_insert(change(&(watch, as_it_is)));
            change.brake = change.brake.pressed(now);
        }
    }
    new_notices::advance_watches(transaction, &changes).await?;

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
