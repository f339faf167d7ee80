//! Finds out why a contact gets nothing, and restores it where an operator can.

use std::sync::Arc;

use lasthop_channels::Address;
use lasthop_db::{Database, Reader, Result};

use crate::{
    model::{contact::Contact, error, ids::AddressHash, reach::Reach},
    people::{Contacts, Suppressions},
    store::{confirmations, contacts, locking, stories, suppressions},
};

pub async fn of_contact(reader: &Reader, contact: &Contact) -> Result<Reach> {
    let suppressed = if_suppressed(reader, &contact.address).await?;
    if let Some(reach) = suppressed.or_else(|| Reach::unsuppressed(contact)) {
        return Ok(reach);
    }
    let request = confirmations::request_to(reader, contact).await?;
    let delivery = stories::delivery_of(reader, request.map(|notice| notice.id)).await?;
    Ok(Reach::unconfirmed(contact, delivery))
}

pub async fn if_suppressed(reader: &Reader, address: &Address) -> Result<Option<Reach>> {
    let found = suppressions::find(reader, &AddressHash::of(address)).await?;
    Ok(found.map(|suppressed| Reach::suppressed(address, suppressed)))
}

#[derive(Clone)]
pub struct Restorer {
    pub database: Arc<Database>,
    pub suppressions: Suppressions,
    pub contacts: Contacts,
}

impl Restorer {
    /// Lifts the address's suppression, and sends it what it has missed: the current notices, or
    /// its confirmation mail. Says whether there was anything to restore.
    pub async fn restore(&self, address: &AddressHash) -> error::Result<bool> {
        let mut is_restored = self.suppressions.lift(address).await?;
        let Some(any) = contacts::with_identity(&self.database, address).await?.pop() else {
            return Ok(is_restored);
        };
        let transaction = self.database.write().await?;
        locking::addresses(&transaction, &AddressHash::locks_of(&any.address), &[]).await?;
        for contact in contacts::with_identity(&transaction, address).await? {
            if of_contact(&transaction, &contact).await?.restorable.is_some() {
                self.contacts.resend_confirmation(&transaction, &contact).await?;
                self.contacts.ask_to_confirm(&transaction, &contact, None).await?;
                is_restored = true;
            }
        }
        transaction.commit().await?;
        Ok(is_restored)
    }
}
