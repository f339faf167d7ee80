//! A contact that is removed loses its links and its address. What was sent to it stays on record.

use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::random_id;

use super::{Address, Contact, ContactState, Masked, confirming, find};
use crate::{deliveries::Terms, notices::Kind, people::PersonId, watcher::Watcher};

/// Whether the contact gets a last message, which says that it has been removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Farewell {
    None,
    Sent,
}

impl Watcher {
    pub async fn remove_contact(
        &self,
        person: &PersonId,
        id: &str,
        farewell: Farewell,
    ) -> Result<()> {
        let transaction = self.database.write().await?;
        if let Some(contact) =
            find(&transaction, id).await?.filter(|it| it.person == person.as_str())
        {
            self.remove(&transaction, &contact, farewell).await?;
        }
        transaction.commit().await
    }

    pub(super) async fn remove(
        &self,
        transaction: &Transaction,
        contact: &Contact,
        farewell: Farewell,
    ) -> Result<()> {
        confirming::withdraw(transaction, contact).await?;
        let unsent =
            sql("UPDATE deliveries SET state = 'cancelled', reason = 'the contact was removed'
             WHERE contact_id = $1 AND state = 'queued' RETURNING notice_id")
            .bind(&contact.id)
            .all(transaction, |row| row.get("notice_id"))
            .await?;
        sql("UPDATE contacts SET removal = 'leaving', former_identity = identity, identity = id WHERE id = $1")
            .bind(&contact.id)
            .run(transaction)
            .await?;
        if farewell == Farewell::Sent && contact.state == ContactState::Active {
            let key = random_id("farewell");
            let notice =
                self.own_notice(transaction, Kind::Farewell, &contact.person, &key).await?;
            self.queue(transaction, &notice, contact, Terms::default()).await?;
        } else {
            mask(transaction, &contact.id, &contact.address).await?;
        }
        for notice in unsent {
            self.settle(transaction, notice).await?;
        }
        Ok(())
    }

    /// Forgets the addresses of up to `most` contacts whose farewell is over, and says how many.
    pub async fn mask_those_who_left(&self, most: u32) -> Result<usize> {
        let left: Vec<(String, Address)> = sql("SELECT id, address FROM contacts WHERE removal = 'leaving'
             AND NOT EXISTS (SELECT state FROM deliveries WHERE contact_id = id AND state = 'queued') LIMIT $1")
            .bind(most)
            .all(&self.database, |row| Ok((row.get("id")?, row.json("address")?)))
            .await?;
        if !left.is_empty() {
            let transaction = self.database.write().await?;
            for (id, address) in &left {
                mask(&transaction, id, address).await?;
            }
            transaction.commit().await?;
        }
        Ok(left.len())
    }
}

async fn mask(transaction: &Transaction, id: &str, address: &Address) -> Result<()> {
    let update = sql("UPDATE contacts SET removal = 'masked', address = $1 WHERE id = $2");
    update.bind_json(&Masked::of(address)).bind(id).run(transaction).await.map(drop)
}

pub async fn removed_of(reader: &Reader, person: &str) -> Result<Vec<String>> {
    sql("SELECT address, removal FROM contacts WHERE person_id = $1 AND removal IS NOT NULL ORDER BY created_at, id")
        .bind(person)
        .all(reader, |row| Ok(Masked::read(row)?.into_text()))
        .await
}
