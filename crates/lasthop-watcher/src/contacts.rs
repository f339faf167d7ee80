//! The ways to reach a person. This table is the only place where an address is kept.

use jiff::Timestamp;
use lasthop_channels::{email::EmailAddress, push::PushSubscription};
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::{random_id, sha256_hex};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    deliveries::Missed,
    error::{Error, Result, invalid},
    people::{self, PersonId},
    push_keys,
    watcher::Watcher,
};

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

    /// Enough for an operator to tell it from the person's others.
    pub fn masked(&self) -> String {
        match self {
            Self::Email(address) => address.masked(),
            Self::Push(subscription) => format!("a browser at {}", subscription.origin()),
        }
    }

    pub fn identity(&self) -> String {
        match self {
            Self::Email(address) => sha256_hex(address.identity()),
            Self::Push(subscription) => sha256_hex(subscription.endpoint()),
        }
    }
}

/// Only an `active` contact gets notices. Posting it again lifts neither `unsubscribed` nor `dead`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, ToSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ContactState {
    /// Nobody has vouched for the address, so nothing is sent to it.
    Unconfirmed,
    Active,
    /// The person stopped our mails, or marked one as spam.
    Unsubscribed,
    /// The relay or push service said that it does not exist.
    Dead,
}

#[derive(Serialize, ToSchema)]
pub struct Contact {
    pub id: String,
    #[serde(skip)]
    pub person: String,
    /// The API takes addresses, and never gives one back.
    #[serde(rename = "kind", serialize_with = "kind_only")]
    #[schema(value_type = crate::schemas::ContactKind)]
    pub address: Address,
    pub state: ContactState,
    #[serde(skip)]
    pub is_confirmed: bool,
    #[serde(skip)]
    pub created_at: Timestamp,
}

/// Who says that the address wants our notices.
#[derive(Clone, Copy)]
pub enum Voucher<'a> {
    /// The host has verified it, or a browser made it.
    Sure,
    /// Its owner is to be asked, for a host or for whoever is at a sign-up page.
    Nobody { asker: Option<&'a str> },
}

fn kind_only<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(address.kind())
}

impl Contact {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        let state = match (row.optional::<String>("state")?, row.get("confirmed")?) {
            (Some(_suppressed), _) => row.parse("state")?,
            (None, true) => ContactState::Active,
            (None, false) => ContactState::Unconfirmed,
        };
        let (id, person) = (row.get("id")?, row.get("person_id")?);
        Ok(Self {
            id,
            person,
            address: row.json("address")?,
            state,
            is_confirmed: row.get("confirmed")?,
            created_at: row.get("created_at")?,
        })
    }
}

macro_rules! contacts_where {
    ($condition:literal) => {
        sql(concat!(
            "SELECT id, person_id, address, confirmed, state, created_at FROM contacts
             LEFT JOIN suppressions USING (identity) WHERE ",
            $condition
        ))
    };
}

pub async fn find(reader: &Reader, id: &str) -> lasthop_db::Result<Option<Contact>> {
    contacts_where!("id = $1").bind(id).optional(reader, Contact::read).await
}

pub async fn of(reader: &Reader, person: &str) -> lasthop_db::Result<Vec<Contact>> {
    let query = contacts_where!("person_id = $1").bind(person);
    let mut contacts = query.all(reader, Contact::read).await?;
    // Here, because SQLite's sorter costs more than the query.
    contacts.sort_by(|one, other| (one.created_at, &one.id).cmp(&(other.created_at, &other.id)));
    Ok(contacts)
}

pub async fn active_of(reader: &Reader, person: &str) -> lasthop_db::Result<Vec<Contact>> {
    let mut contacts = of(reader, person).await?;
    contacts.retain(|contact| contact.state == ContactState::Active);
    Ok(contacts)
}

pub async fn with_identity(reader: &Reader, identity: &str) -> lasthop_db::Result<Vec<Contact>> {
    contacts_where!("identity = $1").bind(identity).all(reader, Contact::read).await
}

pub async fn leave_alone_until(
    transaction: &Transaction,
    id: &str,
    time: Timestamp,
) -> lasthop_db::Result<()> {
    let update = sql("UPDATE contacts SET not_before = $1 WHERE id = $2");
    update.bind(time).bind(id).run(transaction).await.map(drop)
}

pub async fn set_push_key(transaction: &Transaction, id: &str, key: i64) -> lasthop_db::Result<()> {
    let update = sql("UPDATE contacts SET push_key = $1 WHERE id = $2");
    update.bind(key).bind(id).run(transaction).await.map(drop)
}

impl Watcher {
    /// The same address twice is one contact. Posting it again can confirm it or renew its push
    /// keys, but never lifts a suppression.
    pub async fn add_contact(
        &self,
        person: &PersonId,
        address: Address,
        voucher: Voucher<'_>,
    ) -> Result<Contact> {
        self.vet(&address).await?;
        let transaction = self.database.write().await?;
        people::find(&transaction, person.as_str()).await?;
        let push_key = match address {
            Address::Push(_) => Some(push_keys::newest(&transaction).await?),
            Address::Email(_) => None,
        };
        let new_id = random_id("con");
        let id: String = sql("INSERT INTO contacts (id, person_id, identity, address, confirmed, push_key, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (person_id, identity) DO UPDATE SET
                 address = CASE WHEN $5 = 1 THEN $4 ELSE contacts.address END,
                 confirmed = CASE WHEN $5 = 1 THEN $5 ELSE contacts.confirmed END
             RETURNING id")
            .bind(&new_id)
            .bind(person.as_str())
            .bind(address.identity())
            .bind_json(&address)
            .bind(matches!(voucher, Voucher::Sure))
            .bind(push_key)
            .bind(self.clock.now())
            .one(&transaction, |row| row.get("id"))
            .await?;

        let (contacts, most) =
            (of(&transaction, person.as_str()).await?, self.settings.limits.contacts_per_person);
        let alive = contacts.iter().filter(|contact| contact.state != ContactState::Dead);
        if id == new_id && alive.count() > most as usize {
            return invalid(format!("a person can have at most {most} contacts"));
        }
        let contact = contacts.into_iter().find(|it| it.id == id).expect("it was just stored");
        if let Voucher::Nobody { asker } = voucher {
            self.ask_to_confirm(&transaction, &contact, asker).await?;
        }
        self.catch_up(&transaction, &contact, Missed::StaysSo).await?;
        transaction.commit().await?;
        Ok(contact)
    }

    pub async fn remove_contact(&self, person: &PersonId, id: &str) -> lasthop_db::Result<()> {
        let transaction = self.database.write().await?;
        let notices = sql("SELECT DISTINCT notice_id FROM deliveries WHERE contact_id = $1");
        let notices = notices.bind(id).all(&transaction, |row| row.get("notice_id")).await?;
        let removal = sql("DELETE FROM contacts WHERE id = $1 AND person_id = $2");
        removal.bind(id).bind(person.as_str()).run(&transaction).await?;
        for notice in notices {
            self.settle(&transaction, notice).await?;
        }
        transaction.commit().await
    }

    /// Moves everyone who has the `old` subscription to the `new` one. Knowing the old one's secret
    /// is the proof that it is the same browser.
    pub async fn renew_subscription(&self, old: Address, new: Address) -> Result<()> {
        self.vet(&new).await?;
        let transaction = self.database.write().await?;
        let known = with_identity(&transaction, &old.identity()).await?;
        for contact in known.iter().filter(|contact| json!(contact.address) == json!(old)) {
            sql("DELETE FROM contacts WHERE person_id = $1 AND identity = $2 AND id <> $3")
                .bind(&contact.person)
                .bind(new.identity())
                .bind(&contact.id)
                .run(&transaction)
                .await?;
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
