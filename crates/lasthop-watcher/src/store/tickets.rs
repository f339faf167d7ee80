//! Tickets that have been used, and the people of a ticket's holder.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_wire::events::canonical;

use crate::model::{
    person::{HolderHash, Person},
    ticket::{TicketHash, UsedTicket},
    topic::Topic,
};

pub async fn find(reader: &Reader, hash: &TicketHash) -> Result<Option<UsedTicket>> {
    sql("SELECT person_id, people.*, used_at, tickets.link_round AS round_then
         FROM tickets LEFT JOIN people ON people.id = person_id WHERE hash = $1")
    .bind(hash)
    .optional(reader)
    .await
}

pub async fn insert(
    transaction: &Transaction,
    hash: &TicketHash,
    person: &Person,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO tickets (hash, used_at, person_id, link_round) VALUES ($1, $2, $3, $4)")
        .bind(hash)
        .bind(now)
        .bind(&person.id)
        .bind(person.link_round)
        .execute(transaction)
        .await
}

/// In a migrated database a holder may have several people, who had no contact in common. A person
/// who can be reached comes first, then one who watches the topic, then the one with the newest contact.
pub async fn person_of(
    reader: &Reader,
    holder: &HolderHash,
    topic: &Topic,
) -> Result<Option<Person>> {
    sql("SELECT id AS person_id, people.* FROM people WHERE holder = $1 ORDER BY
             EXISTS (SELECT id FROM contacts WHERE person_id = people.id AND confirmed = 1
                 AND awaits_approval = 0 AND removal IS NULL) DESC,
             EXISTS (SELECT id FROM watches WHERE person_id = people.id AND arguments = $2) DESC,
             (SELECT COALESCE(MAX(created_at), 0) FROM contacts WHERE person_id = people.id) DESC
         LIMIT 1")
    .bind(holder)
    .bind(canonical(&topic.arguments))
    .optional(reader)
    .await
}
