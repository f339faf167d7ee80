//! A person's right to their data: a copy of it, and its end.

use lasthop_db::{Result, Transaction, sql};
use serde_json::{Value, json};

use crate::{
    contacts, joining, notices,
    people::{self, Person},
    watcher::Watcher,
    watches,
};

impl Watcher {
    pub async fn export(&self, person: &Person) -> Result<Value> {
        let (reader, id) = (&self.database, person.id.as_str());
        let contacts = contacts::of(reader, id).await?;
        let with_address =
            |it: &contacts::Contact| json!({"id": it.id, "state": it.state, "address": it.address});
        let contents = sql("SELECT id, data FROM notices WHERE person_id = $1 ORDER BY id")
            .bind(id)
            .all(reader, |row| Ok((row.get::<i64>("id")?.to_string(), row.json::<Value>("data")?)))
            .await?;
        Ok(json!({
            "person": person,
            "contacts": Value::from_iter(contacts.iter().map(with_address)),
            "removed_contacts": contacts::removed_of(reader, id).await?,
            "watches": watches::of_person(reader, id).await?,
            "notices": notices::latest_of(reader, id, u32::MAX).await?,
            "notice_contents": Value::from_iter(contents),
        }))
    }

    pub async fn erase(&self, person: &str) -> Result<()> {
        let transaction = self.database.write().await?;
        if let Some(person) = people::known_as(&transaction, person).await? {
            // Sign-ups that they never finished are theirs too.
            for sibling in joining::siblings_of(&transaction, &person).await? {
                if !contacts::of(&transaction, &sibling).await?.iter().any(|it| it.is_theirs()) {
                    self.erase_in(&transaction, &sibling).await?;
                }
            }
        }
        self.erase_in(&transaction, person).await?;
        transaction.commit().await?;
        self.database.scrub().await
    }

    /// All else of theirs goes with the row. A suppression stays, as a hash, or it would not hold.
    pub async fn erase_in(&self, transaction: &Transaction, person: &str) -> Result<()> {
        for watch in watches::of_person(transaction, person).await? {
            self.end_watch(transaction, &watch).await?;
        }
        sql("DELETE FROM people WHERE id = $1").bind(person).run(transaction).await.map(drop)
    }
}
