//! The ways to reach a person. This table is the only place where an address is kept.

use lasthop_channels::{email::EmailAddress, push::PushSubscription};
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::{random_id, sha256_hex};
use serde::{Deserialize, Serialize, Serializer};

use crate::{
    deliveries,
    error::{Error, Result, invalid},
    notices,
    people::{self, PersonId},
    watcher::Watcher,
};

const MOST_PER_PERSON: usize = 100;
pub const EMAIL_LANE: &str = "email";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Address {
    Email(EmailAddress),
    Push(Box<PushSubscription>),
}

impl Address {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Email(_) => "email",
            Self::Push(_) => "push",
        }
    }

    /// The relay and each push service have a lane of their own, so a slow one stalls no other.
    pub fn lane(&self) -> String {
        match self {
            Self::Email(_) => EMAIL_LANE.to_owned(),
            Self::Push(subscription) => subscription.origin(),
        }
    }

    pub fn identity(&self) -> String {
        match self {
            Self::Email(address) => sha256_hex(address.identity()),
            Self::Push(subscription) => sha256_hex(subscription.endpoint()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ContactState {
    /// Nobody has vouched for the address, so nothing is sent to it.
    Unconfirmed,
    Active,
    /// The relay or push service said that it does not exist.
    Dead,
}

#[derive(Serialize)]
pub struct Contact {
    pub id: String,
    /// The API takes addresses, and never gives one back.
    #[serde(rename = "kind", serialize_with = "kind_only")]
    pub address: Address,
    pub state: ContactState,
}

fn kind_only<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(address.kind())
}

impl Contact {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self { id: row.get("id")?, address: row.json("address")?, state: row.parse("state")? })
    }
}

pub async fn of(reader: &Reader, person: &str) -> lasthop_db::Result<Vec<Contact>> {
    sql("SELECT id, address, state FROM contacts WHERE person_id = $1 ORDER BY created_at, id")
        .bind(person)
        .all(reader, Contact::read)
        .await
}

pub async fn mark_dead(
    transaction: &Transaction,
    contact_id: &str,
    reason: &str,
) -> lasthop_db::Result<()> {
    sql("UPDATE contacts SET state = 'dead' WHERE id = $1")
        .bind(contact_id)
        .run(transaction)
        .await?;
    deliveries::fail_all_to(transaction, contact_id, reason).await
}

impl Watcher {
    /// The same address twice is one contact. Posting it again can confirm it or renew its push
    /// keys, but never revives a dead one.
    pub async fn add_contact(
        &self,
        person: &PersonId,
        address: Address,
        state: ContactState,
    ) -> Result<Contact> {
        if let Address::Push(subscription) = &address {
            let vetted = self.pusher.vet(subscription).await;
            vetted.map_err(|refused| Error::Invalid(format!("push.endpoint: {refused}")))?;
        }
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        people::find(&transaction, person).await?;
        let contact =
            sql("INSERT INTO contacts (id, person_id, identity, address, state, created_at)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (person_id, identity) DO UPDATE SET address = $4,
                 state = CASE WHEN contacts.state = 'unconfirmed' THEN $5 ELSE contacts.state END
             RETURNING id, address, state")
            .bind(random_id("con"))
            .bind(person.as_str())
            .bind(address.identity())
            .bind_json(&address)
            .bind(state.to_string())
            .bind(now)
            .one(&transaction, Contact::read)
            .await?;

        let contacts = of(&transaction, person.as_str()).await?;
        if contacts.iter().filter(|contact| contact.state != ContactState::Dead).count()
            > MOST_PER_PERSON
        {
            return invalid(format!("a person can have at most {MOST_PER_PERSON} contacts"));
        }
        if contact.state == ContactState::Active {
            for notice in notices::standing(&transaction, person).await? {
                deliveries::queue(&transaction, &notice, &contact, now).await?;
            }
        }
        transaction.commit().await?;
        Ok(contact)
    }
}
