//! A contact that is removed loses its links and its address. What was sent to it stays on record.

use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::random_id;

use super::handle::Contacts;
use crate::{
    model::{
        admission::Farewell,
        contact::{Contact, ContactState},
        delivery::Missed,
        ids::ContactId,
        leftover::CONTACT_WAS_REMOVED,
        notice::NoticeKind,
        person::PersonId,
    },
    store::{confirmations, contact_changes, contacts, deliveries, locks::PERSON},
};

impl Contacts {
    /// Does nothing unless the contact is the person's.
    pub async fn remove(
        &self,
        person: &PersonId,
        id: &ContactId,
        farewell: Farewell,
    ) -> Result<()> {
        let transaction = self.database.write().await?;
        PERSON.take(&transaction, [person]).await?;
        let contact = contacts::find(&transaction, id).await?;
        if let Some(contact) = contact.filter(|contact| contact.person == *person) {
            self.remove_in(&transaction, &contact, farewell).await?;
        }
        transaction.commit().await
    }

    pub(super) async fn remove_in(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        farewell: Farewell,
    ) -> Result<()> {
        debug_assert!(PERSON.is_held(transaction, &contact.person));
        confirmations::withdraw(transaction, contact).await?;
        let unsent =
            deliveries::cancel_for_contact(transaction, &contact.id, CONTACT_WAS_REMOVED).await?;
        contact_changes::mark_removed(transaction, &contact.id).await?;
        lasthop_signin::end_connections_of(transaction, contact.id.as_str()).await?;
        if farewell == Farewell::Sent && contact.state == ContactState::Active {
            let (kind, key) = (NoticeKind::Farewell, random_id("farewell"));
            let notice =
                self.ledger.add_own(transaction, kind, &contact.person, &key, None).await?;
            self.ledger.queue(transaction, &notice, contact, Missed::Leave).await?;
        } else {
            contact_changes::mask(transaction, &contact.id, &contact.address).await?;
        }
        self.ledger.settle_all(transaction, unsent).await
    }

    /// Forgets the addresses of up to `most` contacts whose farewell is over, and says how many.
    pub async fn mask_removed(&self, most: u32) -> Result<usize> {
        let ready = contact_changes::ready_to_mask(&self.database, most).await?;
        if ready.is_empty() {
            return Ok(0);
        }
        let transaction = self.database.write().await?;
        PERSON.take_free(&transaction, Vec::from_iter(ready.iter().map(|it| &it.person))).await?;
        let mut ready = contact_changes::ready_to_mask(&transaction, most).await?;
        ready.retain(|contact| PERSON.is_held(&transaction, &contact.person));
        for contact in &ready {
            contact_changes::mask(&transaction, &contact.id, &contact.address).await?;
        }
        transaction.commit().await.map(|()| ready.len())
    }
}
