//! Format 1 made a person for each ticket. Its migration joined those who had a confirmed contact in
//! common, and the rest are joined here once they come to have one.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::{
    contacts::{self, Contact},
    deliveries::Missed,
    people::{self, Person},
    watcher::Watcher,
    watches::{self, WatchState},
};

/// The other people of the same holder, unless a host has used them by their id.
pub async fn siblings_of(reader: &Reader, person: &Person) -> Result<Vec<String>> {
    let mut all: Vec<String> = sql("SELECT id FROM people WHERE holder = $1
             AND NOT EXISTS (SELECT hash FROM api_keys WHERE person_id = people.id)
             AND NOT EXISTS (SELECT id FROM notices WHERE person_id = people.id AND kind = 'direct')
             AND NOT EXISTS (SELECT token FROM watches JOIN subscriptions ON subscriptions.id = subscription_id
                 WHERE person_id = people.id AND token IS NOT NULL)")
        .bind(person.named_holder())
        .all(reader, |row| row.get("id"))
        .await?;
    let own = all.iter().position(|id| id == person.id.as_str());
    Ok(own.map(|own| all.swap_remove(own)).map_or(Vec::new(), |_| all))
}

impl Watcher {
    /// For a contact that has just been confirmed.
    pub async fn join_by(&self, transaction: &Transaction, contact: &Contact) -> Result<()> {
        let Some(person) = people::known_as(transaction, &contact.person).await? else {
            return Ok(());
        };
        let siblings = siblings_of(transaction, &person).await?;
        let twins = contacts::with_identity(transaction, &contact.address.identity()).await?;
        let Some(twin) = twins.iter().find(|it| it.is_theirs() && siblings.contains(&it.person))
        else {
            return Ok(());
        };
        let (from, into) = (&contact.person, &twin.person);
        let confirmation = sql("UPDATE contacts SET confirmed_at = $1 WHERE id = $2");
        confirmation.bind(contact.confirmed_at).bind(&twin.id).run(transaction).await?;
        merge_contacts(transaction, from, into).await?;

        let kept = watches::of_person(transaction, into).await?;
        for watch in watches::of_person(transaction, from).await? {
            if kept.iter().any(|it| it.state != WatchState::Done && it.topic == watch.topic) {
                self.end_watch(transaction, &watch).await?;
            }
        }
        for statement in [
            "UPDATE contacts SET person_id = $2 WHERE person_id = $1",
            "UPDATE watches SET person_id = $2 WHERE person_id = $1",
            "UPDATE notices SET person_id = $2 WHERE person_id = $1",
            "UPDATE aliases SET person_id = $2 WHERE person_id = $1",
            "DELETE FROM people WHERE id = $1 AND id <> $2",
        ] {
            sql(statement).bind(from).bind(into).run(transaction).await?;
        }
        for contact in contacts::of(transaction, into).await? {
            self.catch_up(transaction, &contact, Missed::StaysSo).await?;
        }
        Ok(())
    }
}

/// Of two contacts with one address, `into`'s stays, and takes over the other's links and deliveries.
async fn merge_contacts(transaction: &Transaction, from: &str, into: &str) -> Result<()> {
    let pairs: Vec<(String, String)> = sql("SELECT former.id AS former, kept.id AS kept FROM contacts AS former
         JOIN contacts AS kept ON kept.identity = former.identity WHERE former.person_id = $1 AND kept.person_id = $2")
        .bind(from)
        .bind(into)
        .all(transaction, |row| Ok((row.get("former")?, row.get("kept")?)))
        .await?;
    for (former, kept) in &pairs {
        for statement in [
            "UPDATE aliases SET stands_for = $2 WHERE stands_for = $1",
            "INSERT INTO aliases (id, stands_for, person_id) SELECT $1, id, person_id FROM contacts WHERE id = $2",
            "UPDATE deliveries SET contact_id = $2 WHERE contact_id = $1",
            "DELETE FROM contacts WHERE id = $1 AND id <> $2",
        ] {
            sql(statement).bind(former).bind(kept).run(transaction).await?;
        }
    }
    Ok(())
}
