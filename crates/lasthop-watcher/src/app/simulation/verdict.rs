//! The invariant, judged by what the world saw.

use std::collections::{BTreeMap, BTreeSet};

use super::run::Run;
use crate::store::outbox;

pub struct Tally {
    pub arrivals: u64,
    pub repeats: u64,
}

pub async fn judge(run: &Run) -> Tally {
    let story = run.story.join("\n");
    let deliveries = outbox::all(&run.parts.database).await.unwrap();
    let unfinished = deliveries.iter().find(|(.., state)| state == "queued" || state == "failed");
    assert_eq!(unfinished, None, "{story}");

    let facts = run.world.facts();
    let mut ids_of = BTreeMap::<_, BTreeSet<_>>::new();
    for (contact, id) in &facts.arrivals {
        let delivery = deliveries.iter().find(|(message_id, ..)| message_id == id);
        let (_, event, _) = delivery.unwrap_or_else(|| panic!("{id} is unknown\n{story}"));
        ids_of.entry((contact.clone(), event.clone())).or_default().insert(id);
    }
    let lost = Vec::from_iter(run.owed.iter().filter(|owed| !ids_of.contains_key(owed)));
    assert!(lost.is_empty(), "lost: {lost:?}\n{story}");
    assert!(ids_of.values().all(|ids| ids.len() == 1), "a repeat has another id\n{story}");
    let distinct = BTreeSet::from_iter(ids_of.values().flatten());
    assert_eq!(distinct.len(), ids_of.len(), "two messages share an id\n{story}");

    for (_, case) in run.watches.keys() {
        assert!(facts.cases[*case].subscription.is_some(), "{case} is not subscribed\n{story}");
    }
    let repeats = facts.arrivals.len() - ids_of.len();
    assert!(run.is_harsh || repeats == 0, "a repeat with no cause\n{story}");
    Tally { arrivals: facts.arrivals.len() as u64, repeats: repeats as u64 }
}
