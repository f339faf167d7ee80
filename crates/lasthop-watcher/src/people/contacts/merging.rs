//! Format 1 made a person for each ticket. Its migration merged a holder's people who had a confirmed
//! contact in common, and the rest are merged here once they come to have one.

use lasthop_db::{Reader, Result, Transaction};

use crate::{
    ledger::Ledger,
    model::{
        contact::Contact,
        delivery::Missed,
        ids::AddressHash,
        person::{Person, PersonId},
        watch::WatchState,
    },
    store::{contacts, locks::PERSON, merging, people, watches},
    watching::end_watch,
};

/// Format 1's people each had one subject, and so a short history. One with more stays apart.
const MOST_NOTICES_MOVED: u32 = 1000;

/// The other people of the same holder. A person whom a host has used by their id is nobody's sibling.
pub async fn siblings_of(reader: &Reader, person: &Person) -> Result<Vec<PersonId>> {
    let mut all = merging::mergeable_people(reader, person.named_holder()).await?;
    let Some(own) = all.iter().position(|id| *id == person.id) else { return Ok(Vec::new()) };
    all.swap_remove(own);
    Ok(all)
}

/// Merges the person of a newly confirmed contact into a sibling who has the same address. The
/// caller has locked all around the person.
pub async fn merge_by(transaction: &Transaction, ledger: &Ledger, contact: &Contact) -> Result<()> {
    let Some(person) = people::find(transaction, &contact.person).await? else { return Ok(()) };
    let siblings = siblings_of(transaction, &person).await?;
    let twins = contacts::with_identity(transaction, &AddressHash::of(&contact.address)).await?;
    let Some(twin) = twins.iter().find(|it| it.is_theirs() && siblings.contains(&it.person)) else {
        return Ok(());
    };
    let (from, into) = (&contact.person, &twin.person);
    if merging::has_more_notices_than(transaction, from, MOST_NOTICES_MOVED).await? {
        return Ok(());
    }
    debug_assert!(PERSON.is_held(transaction, from) && PERSON.is_held(transaction, into));
    merging::set_confirmed_at(transaction, &twin.id, contact.confirmed_at).await?;
    merging::merge_contacts(transaction, from, into).await?;

    let kept = watches::of_person(transaction, into).await?;
    for watch in watches::of_person(transaction, from).await? {
        if kept.iter().any(|it| it.state != WatchState::Done && it.asks_the_same_as(&watch)) {
            end_watch(transaction, ledger, &watch, ledger.clock.now()).await?;
        }
    }
    merging::move_all(transaction, from, into).await?;
    for contact in contacts::of(transaction, into).await? {
        ledger.backfill(transaction, &contact, Missed::Leave).await?;
    }
    Ok(())
}
