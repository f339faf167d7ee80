//! Changes in what a tool or a task says.

use std::collections::{BTreeMap, HashMap};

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
    let (mut news, mut changed, now) = (Vec::new(), Vec::new(), reporter.clock.now());
    for &(watch, reading) in readings {
        // The source may have left the config in the middle of a round.
        if let Some(source) = reporter.sources.get(watch.topic.source.as_str())
            && let Some(effect) = reading.effect_on(watch)
        {
            news.extend(effect.news.map(|changes| (watch, reading, source, changes)));
            changed.push((&watch.id, reading));
        }
    }
    let numbers: HashMap<_, _> =
        store::findings::set_readings(transaction, &changed).await?.into_iter().collect();

    let (mut events, mut finished) = (Vec::new(), BTreeMap::new());
    for (watch, reading, source, changes) in news {
        let occurrence = Occurrence {
            event_id: format!("{}-{}", watch.id, numbers[&watch.id]),
            name: watch.topic.target.name().to_owned(),
            timestamp: now.to_string(),
            data: reading.fields.clone(),
            cursor: None,
        };
        let mut event = NewEvent::new(&source.name, &source.profile.rules, occurrence, now);
        (event.value, event.account.changes) = (reading.value.clone(), changes);
        event.question.clone_from(&reading.question);
        event.urgency = event.urgency.max(reading.urgency());
        events.push((watch, event));
        finished.extend(reading.is_final.then_some((&watch.id, watch)));
    }
    let events = Vec::from_iter(events.iter().map(|(watch, event)| (*watch, event)));
    let spent = ledger::events::add(&reporter.ledger, transaction, &events).await?;
    finished.extend(spent.into_iter().map(|watch| (&watch.id, watch)));
    finish_watches(transaction, &Vec::from_iter(finished.into_values()), now).await
}
