//! Adds a contact, for a host or for someone at the pages, and renews a contact's address.

use lasthop_channels::{Address, KeyId, ntfy::Topic};
use lasthop_db::{Reader, Transaction};
use lasthop_serve::tokens::random_id;

use super::{announcing::announce, handle::Contacts};
use crate::{
    model::{
        admission::{self, ADDITIONS_WINDOW, Admission, Farewell, NewContact, Offer},
        contact::Contact,
        delivery::Missed,
        error::{Error, Result},
        ids::AddressHash,
        link::Authority,
        person::{Person, PersonId},
    },
    store::{
        contact_changes, contacts, deadlocks::despite_deadlocks, links, locking, locks::ADDRESS,
        people, push_keys,
    },
};

impl Contacts {
    /// For a host. The same address twice is one contact. Adding it again can confirm it or renew
    /// its keys, but never lifts a suppression.
    pub async fn add(
        &self,
        person: &PersonId,
        address: Address,
        is_verified_by_host: bool,
    ) -> Result<Contact> {
        self.vet(&address).await?;
        let transaction = self.database.write().await?;
        ADDRESS.take(&transaction, AddressHash::locks_of(&address)).await?;
        locking::person(&transaction, person).await?.ok_or(Error::NoSuchPerson)?;
        let new = NewContact::by_host(person, &address, is_verified_by_host);
        let contact = self.store(&transaction, &new).await?;
        self.ask_to_confirm(&transaction, &contact, None).await?;
        transaction.commit().await?;
        Ok(contact)
    }

    /// For a host that names no topic. A repeat gives the same one, until that is removed.
    pub async fn topic_for(&self, person: &PersonId) -> Result<Topic> {
        let person = people::require(&self.database, person).await?;
        let numbered =
            |number: usize| self.ledger.signer.topic(&person.handle, &format!("host {number}"));
        let (removed, kind) = (
            contact_changes::removed_of(&self.database, &person.id).await?,
            Address::from(numbered(0)).kind(),
        );
        Ok(numbered(removed.iter().filter(|it| it.kind() == kind).count()))
    }

    /// For someone at the pages. The person's contacts hear of the new one, or are asked to approve it.
    pub async fn offer(
        &self,
        person: &PersonId,
        address: Address,
        authority: Authority,
    ) -> Result<Contact> {
        self.vet(&address).await?;
        despite_deadlocks(|| self.try_to_offer(person, &address, authority)).await
    }

    async fn try_to_offer(
        &self,
        person: &PersonId,
        address: &Address,
        authority: Authority,
    ) -> Result<Contact> {
        let transaction = self.database.write().await?;
        let person = locking::around(&transaction, person, &AddressHash::locks_of(address)).await?;
        let person = person.ok_or(Error::NoSuchPerson)?;
        let known = contacts::of(&transaction, &person.id).await?;
        let Offer { replaced, admission } = Offer::decide(&person.id, known, address, authority);
        for other in &replaced {
            self.remove_in(&transaction, other, Farewell::None).await?;
        }
        let contact = match admission {
            Admission::Add(new) => self.store_and_announce(&transaction, &person, &new).await?,
            Admission::Approve(same) => self.admit(&transaction, &person, &same, authority).await?,
            Admission::Keep(same) => same,
        };
        self.ask_to_confirm(&transaction, &contact, Some(&person.quota_key())).await?;
        transaction.commit().await?;
        Ok(contact)
    }

    /// Moves everyone who has the `old` address to the `new` one. Knowing the old one's secret is
    /// the proof that it is the same browser.
    pub async fn renew(&self, old: Address, new: Address) -> Result<()> {
        self.vet(&new).await?;
        let transaction = self.database.write().await?;
        let hashes = [AddressHash::of(&old), AddressHash::of(&new)];
        locking::addresses(&transaction, &hashes, &[]).await?;
        let known = contacts::with_identity(&transaction, &hashes[0]).await?;
        let twins = contacts::with_identity(&transaction, &hashes[1]).await?;
        for contact in known.iter().filter(|contact| contact.address == old) {
            match twins.iter().find(|twin| twin.person == contact.person && twin.id != contact.id) {
                Some(_) if contact.awaits_approval => continue,
                Some(twin) => self.remove_in(&transaction, twin, Farewell::None).await?,
                None => {}
            }
            let key = key_for(&transaction, &new).await?;
            contact_changes::replace_address(&transaction, &contact.id, &new, key).await?;
            if let Some(renewed) = contacts::find(&transaction, &contact.id).await? {
                self.ledger.backfill(&transaction, &renewed, Missed::Resend).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    async fn store_and_announce(
        &self,
        transaction: &Transaction,
        person: &Person,
        new: &NewContact<'_>,
    ) -> Result<Contact> {
        let since = self.clock.now() - ADDITIONS_WINDOW;
        let added = contact_changes::count_added_on_pages(transaction, &person.id, since).await?;
        admission::check_additions(added)?;
        let contact = self.store(transaction, new).await?;
        announce(transaction, &self.ledger, &self.wording, person, &contact).await?;
        Ok(contact)
    }

    async fn store(&self, transaction: &Transaction, new: &NewContact<'_>) -> Result<Contact> {
        debug_assert!(ADDRESS.is_held(transaction, AddressHash::of(new.address)));
        let known = contacts::of(transaction, new.person).await?;
        let before = known.iter().find(|contact| admission::has_address(contact, new.address));
        if before.is_none() {
            admission::check_room(&known, self.most_per_person)?;
        }
        let key = key_for(transaction, new.address).await?;
        let id = before.map_or_else(|| random_id("con").into(), |before| before.id.clone());
        contact_changes::upsert(transaction, &id, new, key, self.clock.now()).await?;
        let contact = contacts::find(transaction, &id).await?.expect("it was just stored");
        if contact.is_theirs() && !before.is_some_and(Contact::is_theirs) {
            links::spend_all(transaction, new.person).await?;
        }
        self.ledger.backfill(transaction, &contact, Missed::Leave).await?;
        Ok(contact)
    }

    async fn vet(&self, address: &Address) -> Result<()> {
        self.channels.vet(address).await.map_err(Error::Invalid)
    }
}

/// The key that a new address was made with, if its channel ties it to one.
async fn key_for(reader: &Reader, address: &Address) -> lasthop_db::Result<Option<KeyId>> {
    match address.policy().is_tied_to_key {
        true => push_keys::newest(reader).await.map(Some),
        false => Ok(None),
    }
}
