//! The ways to reach a person. This table is the only place where an address is kept.

mod adding;
mod address;
mod approving;
pub mod confirming;
mod removing;

pub use address::{Address, EMAIL_LANE, Masked};
use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, sql};
pub use removing::{Farewell, removed_of};
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

/// Only an `active` contact gets notices. Posting it again lifts neither `unsubscribed` nor `dead`.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, ToSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ContactState {
    /// Its owner has yet to confirm it, or another of the person's contacts to approve it.
    Unconfirmed,
    Active,
    /// The person stopped our mails, or marked one as spam.
    Unsubscribed,
    /// The relay or push service said that it does not exist.
    Dead,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum AddedBy {
    /// By the API or the command line.
    Host,
    /// On the pages, by someone who had shown that they are the person.
    Owner,
    /// On the pages, by anyone else.
    Guest,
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
    pub awaits_approval: bool,
    #[serde(skip)]
    pub added_by: AddedBy,
    #[serde(skip)]
    pub created_at: Timestamp,
    /// When the link in its confirmation mail was used.
    #[serde(skip)]
    pub confirmed_at: Option<Timestamp>,
}

fn kind_only<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(address.kind())
}

impl Contact {
    fn read(row: &Row) -> Result<Self> {
        let (is_confirmed, awaits_approval): (bool, bool) =
            (row.get("confirmed")?, row.get("awaits_approval")?);
        let unsuppressed = match is_confirmed && !awaits_approval {
            true => ContactState::Active,
            false => ContactState::Unconfirmed,
        };
        Ok(Self {
            id: row.get("id")?,
            person: row.get("person_id")?,
            address: row.json("address")?,
            state: row.optional_parse("state")?.unwrap_or(unsuppressed),
            is_confirmed,
            awaits_approval,
            added_by: row.parse("added_by")?,
            created_at: row.get("created_at")?,
            confirmed_at: row.optional("confirmed_at")?,
        })
    }

    /// Whether it is known to be the person's, even if nothing can be sent to it at present.
    pub fn is_theirs(&self) -> bool {
        self.is_confirmed && !self.awaits_approval
    }

    /// While the person has such a contact, a guest's addition needs approval.
    pub fn can_approve(&self) -> bool {
        self.is_theirs() && self.state != ContactState::Dead
    }

    pub fn is_email(&self) -> bool {
        matches!(self.address, Address::Email(_))
    }
}

macro_rules! contacts_where {
    ($condition:literal) => {
        sql(concat!(
            "SELECT id, person_id, address, confirmed, awaits_approval, added_by, state, created_at, confirmed_at
             FROM contacts LEFT JOIN suppressions USING (identity) WHERE removal IS NULL AND ",
            $condition
        ))
    };
}

pub async fn find(reader: &Reader, id: &str) -> Result<Option<Contact>> {
    contacts_where!("id = $1").bind(id).optional(reader, Contact::read).await
}

pub async fn of(reader: &Reader, person: &str) -> Result<Vec<Contact>> {
    let query = contacts_where!("person_id = $1").bind(person);
    let mut contacts = query.all(reader, Contact::read).await?;
    // Here, because SQLite's sorter costs more than the query.
    contacts.sort_by(|one, other| (one.created_at, &one.id).cmp(&(other.created_at, &other.id)));
    Ok(contacts)
}

pub async fn active_of(reader: &Reader, person: &str) -> Result<Vec<Contact>> {
    let mut contacts = of(reader, person).await?;
    contacts.retain(|contact| contact.state == ContactState::Active);
    Ok(contacts)
}

pub async fn with_identity(reader: &Reader, identity: &str) -> Result<Vec<Contact>> {
    contacts_where!("identity = $1").bind(identity).all(reader, Contact::read).await
}

/// Whose contact it is or was, and its address's identity.
pub async fn trace(reader: &Reader, id: &str) -> Result<Option<(String, String)>> {
    sql("SELECT person_id, COALESCE(former_identity, identity) AS identity FROM contacts WHERE id = $1")
        .bind(id)
        .optional(reader, |row| Ok((row.get("person_id")?, row.get("identity")?)))
        .await
}

pub async fn leave_alone_until(transaction: &Transaction, id: &str, time: Timestamp) -> Result<()> {
    let update = sql("UPDATE contacts SET not_before = $1 WHERE id = $2");
    update.bind(time).bind(id).run(transaction).await.map(drop)
}

pub async fn set_push_key(transaction: &Transaction, id: &str, key: i64) -> Result<()> {
    let update = sql("UPDATE contacts SET push_key = $1 WHERE id = $2");
    update.bind(key).bind(id).run(transaction).await.map(drop)
}
