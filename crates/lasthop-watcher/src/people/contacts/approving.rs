//! A guest's contact gets nothing until another of the person's contacts approves it, or until the
//! person starts afresh.

use lasthop_db::Transaction;

use super::handle::Contacts;
use crate::{
    model::{
        admission::{Farewell, FreshStart},
        contact::Contact,
        delivery::Missed,
        error::{Error, Result},
        ids::ContactId,
        link::Authority,
        person::{Person, PersonId},
    },
    store::{contact_changes, contacts, deadlocks::despite_deadlocks, grants, locking},
};

impl Contacts {
    /// For the owner. Gives `None` if the contact has been removed meanwhile.
    pub async fn approve(&self, person: &PersonId, id: &ContactId) -> Result<Option<Contact>> {
        despite_deadlocks(|| self.try_to_approve(person, id)).await
    }

    async fn try_to_approve(&self, person: &PersonId, id: &ContactId) -> Result<Option<Contact>> {
        let transaction = self.database.write().await?;
        let person =
            locking::around(&transaction, person, &[]).await?.ok_or(Error::NoSuchPerson)?;
        let contact = match contacts::find(&transaction, id).await? {
            Some(contact) if contact.person != person.id => None,
            Some(contact) if contact.awaits_approval => {
                Some(self.admit(&transaction, &person, &contact, Authority::Owner).await?)
            }
            other => other,
        };
        transaction.commit().await?;
        Ok(contact)
    }

    /// For someone who has lost their contacts. The `old` ones are told and removed.
    pub async fn start_afresh(
        &self,
        person: &PersonId,
        old: &[ContactId],
        new: &[ContactId],
    ) -> Result<()> {
        despite_deadlocks(|| self.try_to_start_afresh(person, old, new)).await
    }

    async fn try_to_start_afresh(
        &self,
        person: &PersonId,
        old: &[ContactId],
        new: &[ContactId],
    ) -> Result<()> {
        let transaction = self.database.write().await?;
        let person =
            locking::around(&transaction, person, &[]).await?.ok_or(Error::NoSuchPerson)?;
        let known = contacts::of(&transaction, &person.id).await?;
        let FreshStart { dropped, approved } = FreshStart::decide(&known, old, new);
        // A ticket proves nothing about their accounts at other sources.
        grants::disown_all(&transaction, &person.id).await?;
        for contact in dropped {
            self.remove_in(&transaction, contact, Farewell::Sent).await?;
        }
        for contact in approved {
            self.admit(&transaction, &person, contact, Authority::Ticket).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Ends the contact's wait for approval, and gives it as it is then.
    pub(super) async fn admit(
        &self,
        transaction: &Transaction,
        person: &Person,
        contact: &Contact,
        authority: Authority,
    ) -> Result<Contact> {
        contact_changes::approve(transaction, &contact.id, authority.adds_as()).await?;
        let contact = contacts::find(transaction, &contact.id).await?.expect("it was just changed");
        self.ask_to_confirm(transaction, &contact, Some(&person.quota_key())).await?;
        self.ledger.backfill(transaction, &contact, Missed::Leave).await?;
        Ok(contact)
    }
}
