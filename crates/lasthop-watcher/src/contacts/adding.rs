//! Adding a contact: a host's word is taken, and whoever is at the pages is held to their link.

use jiff::SignedDuration;
use lasthop_db::{Transaction, sql};
use lasthop_serve::tokens::random_id;
use serde_json::json;

use super::{AddedBy, Address, Contact, ContactState, Farewell, find, of, with_identity};
use crate::{
    deliveries::Missed,
    error::{Error, Result, invalid},
    links::{self, Authority},
    people::{self, PersonId},
    push_keys,
    watcher::Watcher,
};

/// Each addition on the pages sends the person's other contacts a message.
const ADDITIONS_A_DAY: u32 = 20;

struct NewContact<'a> {
    person: &'a str,
    address: &'a Address,
    is_confirmed: bool,
    awaits_approval: bool,
    added_by: AddedBy,
}

impl Watcher {
    /// For a host. The same address twice is one contact. Posting it again can confirm it or renew
    /// its push keys, but never lifts a suppression.
    pub async fn add_contact(
        &self,
        person: &PersonId,
        address: Address,
        is_confirmed: bool,
    ) -> Result<Contact> {
        self.vet(&address).await?;
        let (transaction, person) = (self.database.write().await?, person.as_str());
        people::find(&transaction, person).await?;
        let (address, added_by) = (&address, AddedBy::Host);
        let new = NewContact { person, address, is_confirmed, awaits_approval: false, added_by };
        let contact = self.store_contact(&transaction, new).await?;
        self.ask_to_confirm(&transaction, &contact, None).await?;
        transaction.commit().await?;
        Ok(contact)
    }

    /// For someone at the pages. An email address takes the place of any that is not confirmed,
    /// which may have been mistyped. The person's contacts hear of it, or are asked to approve it.
    pub async fn offer_contact(
        &self,
        person: &PersonId,
        address: Address,
        authority: Authority,
    ) -> Result<Contact> {
        self.vet(&address).await?;
        let transaction = self.database.write().await?;
        let person = people::find(&transaction, person.as_str()).await?;
        let (same, others): (Vec<_>, Vec<_>) = (of(&transaction, person.id.as_str()).await?)
            .into_iter()
            .partition(|contact| contact.address.identity() == address.identity());
        let is_email = matches!(address, Address::Email(_));
        let is_guest = authority != Authority::Owner;
        let awaits_approval = is_guest && others.iter().chain(&same).any(Contact::can_approve);

        for other in &others {
            let is_corrected = is_email
                && !same.iter().any(Contact::is_theirs)
                && other.is_email()
                && !other.is_theirs();
            // A dead contact cannot approve, and a guest must not come to read its address.
            let is_replaced = is_guest && !awaits_approval && same.is_empty() && other.is_theirs();
            if is_corrected || is_replaced {
                self.remove(&transaction, other, Farewell::None).await?;
            }
        }
        let contact = match same.into_iter().next() {
            Some(same) if same.awaits_approval && !awaits_approval => {
                self.let_in(&transaction, &person, &same, authority).await?
            }
            Some(same) => same,
            None => {
                self.ration_additions(&transaction, person.id.as_str()).await?;
                let new = NewContact {
                    person: person.id.as_str(),
                    address: &address,
                    // The person allowed it in their browser, or it would not exist.
                    is_confirmed: !is_email,
                    awaits_approval,
                    added_by: authority.adds_as(),
                };
                let contact = self.store_contact(&transaction, new).await?;
                self.announce(&transaction, &person, &contact).await?;
                contact
            }
        };
        self.ask_to_confirm(&transaction, &contact, Some(&person.ration_key())).await?;
        transaction.commit().await?;
        Ok(contact)
    }

    async fn ration_additions(&self, transaction: &Transaction, person: &str) -> Result<()> {
        let lately: u32 = sql(
            "SELECT COUNT(*) AS added FROM contacts WHERE person_id = $1 AND added_by <> 'host' AND created_at > $2",
        )
        .bind(person)
        .bind(self.clock.now() - SignedDuration::from_hours(24))
        .one(transaction, |row| row.get("added"))
        .await?;
        if lately >= ADDITIONS_A_DAY {
            return Err(Error::TooMany("too many contacts have been added today"));
        }
        Ok(())
    }

    async fn store_contact(
        &self,
        transaction: &Transaction,
        NewContact { person, address, is_confirmed, awaits_approval, added_by }: NewContact<'_>,
    ) -> Result<Contact> {
        let (known, identity) = (of(transaction, person).await?, address.identity());
        let before = known.iter().find(|contact| contact.address.identity() == identity);
        let alive = known.iter().filter(|contact| contact.state != ContactState::Dead);
        let most = self.settings.limits.contacts_per_person;
        if before.is_none() && alive.count() >= most as usize {
            return invalid(format!("a person can have at most {most} contacts"));
        }
        let push_key = match address {
            Address::Push(_) => Some(push_keys::newest(transaction).await?),
            Address::Email(_) => None,
        };
        let id = before.map_or_else(|| random_id("con"), |before| before.id.clone());
        sql("INSERT INTO contacts (id, person_id, identity, address, confirmed, push_key, created_at, awaits_approval, added_by)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
             ON CONFLICT (id) DO UPDATE SET address = $4, confirmed = $5, awaits_approval = $8 WHERE $5 = 1")
            .bind(&id)
            .bind(person)
            .bind(identity)
            .bind_json(address)
            .bind(is_confirmed)
            .bind(push_key)
            .bind(self.clock.now())
            .bind(awaits_approval)
            .bind(added_by.to_string())
            .run(transaction)
            .await?;
        let contact = find(transaction, &id).await?.expect("it was just stored");
        if contact.is_theirs() && !before.is_some_and(Contact::is_theirs) {
            links::spend(transaction, person).await?;
        }
        self.catch_up(transaction, &contact, Missed::StaysSo).await?;
        Ok(contact)
    }

    /// Moves everyone who has the `old` subscription to the `new` one. Knowing the old one's secret
    /// is the proof that it is the same browser.
    pub async fn renew_subscription(&self, old: Address, new: Address) -> Result<()> {
        self.vet(&new).await?;
        let transaction = self.database.write().await?;
        let known = with_identity(&transaction, &old.identity()).await?;
        let twins = with_identity(&transaction, &new.identity()).await?;
        for contact in known.iter().filter(|contact| json!(contact.address) == json!(old)) {
            match twins.iter().find(|twin| twin.person == contact.person && twin.id != contact.id) {
                Some(_) if contact.awaits_approval => continue,
                Some(twin) => self.remove(&transaction, twin, Farewell::None).await?,
                None => {}
            }
            sql("UPDATE contacts SET identity = $1, address = $2, push_key = $3, not_before = NULL WHERE id = $4")
                .bind(new.identity())
                .bind_json(&new)
                .bind(push_keys::newest(&transaction).await?)
                .bind(&contact.id)
                .run(&transaction)
                .await?;
            if let Some(renewed) = find(&transaction, &contact.id).await? {
                self.catch_up(&transaction, &renewed, Missed::SendAgain).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    async fn vet(&self, address: &Address) -> Result<()> {
        let Address::Push(subscription) = address else { return Ok(()) };
        let vetted = self.pusher.vet(subscription).await;
        vetted.map_err(|refused| Error::Invalid(format!("push.endpoint: {refused}")))
    }
}
