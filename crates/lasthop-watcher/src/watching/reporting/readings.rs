//! Changes in what a tool or a task says.

use std::collections::HashMap;

use lasthop_db::{Result, Transaction};
use lasthop_wire::events::Occurrence;

use super::reporter::Reporter;
use crate::{
    ledger,
    model::{new_event::NewEvent, reading::Reading, watch::Watch},
    store,
    watching::watches::finish_watches,
};

/// A reading and its notice commit together, so a change is told once whatever crashes. The caller
/// has locked each watch's subscription and person.
pub async fn report_readings(
    reporter: &Reporter,
    transaction: &Transaction,
    readings: &[(&Watch, &Reading)],
) -> Result<()> {
    let (mut changes, mut fingerprints, now) = (Vec::new(), Vec::new(), reporter.clock.now());
    for &(watch, reading) in readings {
        // The source may have left the config in the middle of a round.
        if let Some(source) = reporter.sources.get(watch.topic.source.as_str())
            && let Some(change) = reading.change_since(watch.reading.as_deref())
        {
            changes.push((watch, reading, source, change));
            fingerprints.push((&watch.id, reading.fingerprint.as_str()));
        }
    }
    let numbers: HashMap<_, _> =
        store::findings::set_readings(transaction, &fingerprints).await?.into_iter().collect();

    let (mut events, mut finished) = (Vec::new(), Vec::new());
    for (watch, reading, source, change) in changes {
        if change.is_news {
            let event = Occurrence {
                event_id: format!("{}-{}", watch.id, numbers[&watch.id]),
                name: watch.topic.target.name().to_owned(),
                timestamp: now.to_string(),
                data: reading.data.clone(),
                cursor: None,
            };
            let (rules, value) = (&source.profile.rules, reading.value.clone());
            events.push((watch, NewEvent::new(&source.name, rules, event, value, now)));
        }
        finished.extend(change.ends_watch.then_some(watch));
    }
    let events = Vec::from_iter(events.iter().map(|(watch, event)| (*watch, event)));
    ledger::events::add(&reporter.ledger, transaction, &events).await?;
    finish_watches(transaction, &finished, now).await
}
