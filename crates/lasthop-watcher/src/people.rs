//! A person is an id, and how they like to be written to. The id is the host's own, unless a
//! ticket made the person.

use std::str::FromStr;

use jiff::tz::TimeZone;
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::{random_id, sha256_hex};
use serde::{Deserialize, Deserializer, Serialize};
use unic_langid::LanguageIdentifier;
use utoipa::ToSchema;

use crate::{
    error::{Error, Result, invalid},
    followups::holds,
    quiet_hours::QuietHours,
    watcher::Watcher,
};

const LONGEST_ID: usize = 256;
/// Begins the `holder` of someone whose ticket named none. It only rations their mails.
pub const NO_HOLDER: &str = "topic:";

/// The host's own name for a person.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(min_length = 1, max_length = 256, pattern = r"^[^\x00-\x1f\x7f-\x9f]+$", examples("ada"))]
pub struct PersonId(String);

impl PersonId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for PersonId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        if id.is_empty() || id.len() > LONGEST_ID || id.contains(char::is_control) {
            return Err(format!("a person's id is one line of 1 to {LONGEST_ID} bytes"));
        }
        Ok(Self(id))
    }
}

impl FromStr for PersonId {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        id.to_owned().try_into()
    }
}

#[derive(Serialize, ToSchema)]
pub struct Person {
    pub id: PersonId,
    /// Stands for them in links, since a host's id may say who they are.
    #[serde(skip)]
    pub handle: String,
    /// Only the sign-up links of this round hold.
    #[serde(skip)]
    pub link_round: i64,
    /// If a ticket made them, a hash of whose it was.
    #[serde(skip)]
    holder: Option<String>,
    #[schema(required)]
    pub locale: Option<String>,
    #[schema(required)]
    pub time_zone: Option<String>,
    #[schema(required)]
    pub quiet_hours: Option<QuietHours>,
}

/// What is left out stays as it is, so that a host does not undo what the person chose.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Preferences {
    /// A language tag.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, max_length = 35, examples("de-AT"))]
    pub locale: Option<Option<String>>,
    /// An IANA name.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, examples("Europe/Vienna"))]
    pub time_zone: Option<Option<String>>,
    /// They need a `time_zone`.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<QuietHours>)]
    pub quiet_hours: Option<Option<QuietHours>>,
}

fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

impl Person {
    /// From a row of `people`, whose id is in `person_id`.
    pub fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            id: PersonId(row.get("person_id")?),
            handle: row.get("handle")?,
            link_round: row.get("link_round")?,
            holder: row.optional("holder")?,
            locale: row.optional("locale")?,
            time_zone: row.optional("time_zone")?,
            quiet_hours: row.json("quiet_hours")?,
        })
    }

    pub fn zone(&self) -> Option<TimeZone> {
        TimeZone::get(self.time_zone.as_ref()?).ok()
    }

    pub fn named_holder(&self) -> Option<&str> {
        self.holder.as_deref().filter(|holder| !holder.starts_with(NO_HOLDER))
    }

    /// Who asks for a confirmation mail. A holder keeps their ration through an erasure.
    pub fn ration_key(&self) -> String {
        self.holder.clone().unwrap_or_else(|| sha256_hex(self.id.as_str()))
    }

    fn check(&self) -> Result<()> {
        let is_tag = |tag: &String| tag.len() <= 35 && tag.parse::<LanguageIdentifier>().is_ok();
        if !self.locale.as_ref().is_none_or(is_tag) {
            return invalid("locale: expected a language tag such as en or de-AT");
        }
        if self.zone().is_none() && self.time_zone.is_some() {
            return invalid("time_zone: expected an IANA name such as Europe/Berlin");
        }
        if self.zone().is_none() && self.quiet_hours.is_some_and(|it| it.from != it.until) {
            return invalid("quiet_hours: they need a time_zone");
        }
        Ok(())
    }
}

pub async fn known_as(reader: &Reader, id: &str) -> lasthop_db::Result<Option<Person>> {
    let query = sql("SELECT id AS person_id, people.* FROM people WHERE id = $1");
    query.bind(id).optional(reader, Person::read).await
}

pub async fn with_handle(reader: &Reader, handle: &str) -> lasthop_db::Result<Option<Person>> {
    let query = sql("SELECT id AS person_id, people.* FROM people WHERE handle = $1");
    query.bind(handle).optional(reader, Person::read).await
}

pub async fn find(reader: &Reader, id: &str) -> Result<Person> {
    known_as(reader, id).await?.ok_or(Error::NoSuchPerson)
}

/// Does nothing if the person exists.
pub async fn create(
    transaction: &Transaction,
    id: &PersonId,
    holder: Option<String>,
) -> Result<()> {
    sql("INSERT INTO people (id, handle, holder, quiet_hours) VALUES ($1, $2, $3, 'null')
         ON CONFLICT (id) DO NOTHING")
    .bind(id.as_str())
    .bind(random_id("p"))
    .bind(holder)
    .run(transaction)
    .await?;
    Ok(())
}

impl Watcher {
    /// Creates the person, or changes their preferences. Contacts and watches stay.
    pub async fn put_person(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        let transaction = self.database.write().await?;
        create(&transaction, id, None).await?;
        self.prefer(&transaction, id, preferences).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn change_preferences(&self, id: &PersonId, preferences: Preferences) -> Result<()> {
        let transaction = self.database.write().await?;
        self.prefer(&transaction, id, preferences).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn prefer(
        &self,
        transaction: &Transaction,
        id: &PersonId,
        new: Preferences,
    ) -> Result<()> {
        let before = find(transaction, id.as_str()).await?;
        let moves_the_morning = new.time_zone.is_some() || new.quiet_hours.is_some();
        let person = Person {
            locale: new.locale.unwrap_or(before.locale),
            time_zone: new.time_zone.unwrap_or(before.time_zone),
            quiet_hours: new.quiet_hours.unwrap_or(before.quiet_hours),
            ..before
        };
        person.check()?;
        sql("UPDATE people SET locale = $1, time_zone = $2, quiet_hours = $3 WHERE id = $4")
            .bind(person.locale)
            .bind(person.time_zone)
            .bind_json(&person.quiet_hours)
            .bind(id.as_str())
            .run(transaction)
            .await?;
        if moves_the_morning {
            holds::reconsider_quiet_hours(transaction, id.as_str(), self.clock.now()).await?;
        }
        Ok(())
    }
}
