//! Holds back the news that must wait: for the brake, for a digest, or for the end of a pause.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
};

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::handle::Ledger;
use crate::{
    model::{
        digest::Digest, gate::Gate, held::Waiting, ids::WatchId, new_event::NewEvent,
        person::Person, watch::Watch,
    },
    store::{
        held_news::{self, NewRow},
        people,
    },
};

pub type Told<'a> = Vec<(&'a Watch, Cow<'a, NewEvent>)>;

/// Gives what is told now. It costs no statement if nothing has to wait.
pub(super) async fn hold_back<'a>(
    ledger: &Ledger,
    transaction: &Transaction,
    news: Vec<(&'a Watch, &'a NewEvent)>,
) -> Result<Told<'a>> {
    let (mut gates, now) = (closed_gates(ledger, transaction, &news).await?, ledger.clock.now());
    let gated = news.iter().filter(|(watch, _)| gates.contains_key(&watch.id));
    let gated = Vec::from_iter(gated.map(|(watch, event)| (&watch.id, event.hash.as_str())));
    let known: HashSet<_> =
        held_news::known_events(transaction, &gated).await?.into_iter().collect();
    let people = BTreeSet::from_iter(gates.values().map(|gate| &gate.watch.person));
    let people = people::find_all(transaction, people).await?;
    let people: HashMap<_, _> = people.iter().map(|person| (&person.id, person)).collect();

    let (mut told, mut held_events, mut changed) = (Told::new(), Vec::new(), BTreeSet::new());
    for (watch, event) in news {
        let (Some(gate), Some(person)) = (gates.get_mut(&watch.id), people.get(&watch.person))
        else {
            told.push((watch, Cow::Borrowed(event)));
            continue;
        };
        if known.contains(&(watch.id.clone(), event.hash.clone())) {
            continue;
        }
        changed.insert(&watch.id);
        match gate.pass(event, || ledger.profiles.as_listed(watch, event, person), now) {
            Some(event) => told.push((watch, event)),
            // Nothing replays the changes of a tool or a task.
            None => {
                held_events.extend(watch.topic.target.event().map(|_| (&watch.id, &*event.hash)))
            }
        }
    }

    let (mut rows, mut emptied) = (Vec::new(), Vec::new());
    for watch in changed {
        let gate = &gates[watch];
        match &gate.held {
            Some(news) => {
                let release_at = gate.release_at(people[&gate.watch.person].zone(), now);
                rows.push(NewRow { watch, news, release_at });
            }
            None => emptied.extend(gate.watch.has_held_news.then_some(watch)),
        }
    }
    held_news::remember_events(transaction, &held_events).await?;
    held_news::save(transaction, &rows).await?;
    held_news::delete(transaction, &emptied).await?;
    Ok(told)
}

/// Of the watches at which some of the news may have to wait, each with what waits there already.
async fn closed_gates<'a>(
    ledger: &Ledger,
    transaction: &Transaction,
    news: &[(&'a Watch, &NewEvent)],
) -> Result<BTreeMap<&'a WatchId, Gate<'a>>> {
    let (mut counts, mut gates, now) =
        (BTreeMap::<_, usize>::new(), BTreeMap::new(), ledger.clock.now());
    for &(watch, _) in news {
        let count = counts.entry(&watch.id).or_default();
        *count += 1;
        let gate = Gate::new(watch, ledger.policy.brakes(watch));
        if !gate.is_open_to(*count, now) {
            gates.insert(&watch.id, gate);
        }
    }
    let with_news = gates.values().map(|gate| gate.watch).filter(|watch| watch.has_held_news);
    let with_news = Vec::from_iter(with_news.map(|watch| &watch.id));
    for (watch, held) in held_news::of(transaction, &with_news).await? {
        gates.get_mut(&watch).expect("it was asked for").held = Some(held);
    }
    Ok(gates)
}

/// For a watch that was paused or stopped, as it is now. Of a tool, only what differs from the
/// reading before the pause is left. Says whether anything is left to tell.
pub async fn go_on(ledger: &Ledger, transaction: &Transaction, watch: &Watch) -> Result<bool> {
    let Some((_, mut news)) = held_news::of(transaction, &[&watch.id]).await?.pop() else {
        return Ok(false);
    };
    held_news::delete(transaction, &[&watch.id]).await?;
    if watch.topic.target.polled().is_some() {
        news.account.changes.net();
    }
    if news.account.changes.is_empty() {
        return Ok(false);
    }
    let zone = people::find(transaction, &watch.person).await?.and_then(|person| person.zone());
    let release_at =
        Gate::new(watch, ledger.policy.brakes(watch)).release_at(zone, ledger.clock.now());
    held_news::save(transaction, &[NewRow { watch: &watch.id, news: &news, release_at }]).await?;
    Ok(true)
}

/// For a person whose time zone has changed. A digest that is due already stays so.
pub async fn reconsider_digests(
    transaction: &Transaction,
    person: &Person,
    now: Timestamp,
) -> Result<()> {
    for Waiting { watch, release_at } in held_news::waiting_of(transaction, &[&person.id]).await? {
        if let Some(digest @ Digest::At(_)) = watch.terms.digest
            && release_at > now
        {
            let due_at = digest.due_at(person.zone(), now);
            held_news::set_release_at(transaction, &watch.id, Some(due_at)).await?;
        }
    }
    Ok(())
}
