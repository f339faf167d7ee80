//! A person is an id, and how they like to be written to. The id is the host's own, unless a
//! ticket made the person.

use std::str::FromStr;

use jiff::{SignedDuration, tz::TimeZone};
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use serde::{Deserialize, Deserializer, Serialize};
use unic_langid::LanguageIdentifier;
use utoipa::ToSchema;

use crate::{
    error::{Error, Result, invalid},
    followups::holds,
    quiet_hours::QuietHours,
    signer::Purpose,
    watcher::Watcher,
};

const LONGEST_ID: usize = 256;
const SIGNUP_LINK_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);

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
    handle: String,
    /// If a ticket made them, a hash of whose it was.
    #[serde(skip)]
    pub holder: Option<String>,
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
            holder: row.optional("holder")?,
            locale: row.optional("locale")?,
            time_zone: row.optional("time_zone")?,
            quiet_hours: row.json("quiet_hours")?,
        })
    }

    pub fn zone(&self) -> Option<TimeZone> {
        TimeZone::get(self.time_zone.as_ref()?).ok()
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

    /// For a mail or a push. It lasts only as long as that contact, which may turn out to be a stranger's.
    pub fn manage_path_by_contact(&self, contact_id: &str) -> String {
        self.signer.link(Purpose::Manage, contact_id)
    }

    pub fn manage_path(&self, person: &Person) -> String {
        self.signer.link(Purpose::Manage, &person.handle)
    }

    /// It may pass through a model on its way to the person, so it does not last.
    pub fn signup_path(&self, person: &Person) -> String {
        let until = (self.clock.now() + SIGNUP_LINK_LASTS).as_second();
        self.signer.link(Purpose::Signup, &format!("{}-{until}", person.handle))
    }

    pub fn signup_url(&self, person: &Person) -> String {
        self.settings.public_url.join(&self.signup_path(person))
    }

    /// Whose link it is, if it is one of those two and still holds.
    pub async fn person_of_link(&self, purpose: Purpose, token: &str) -> Result<Person> {
        let signed = self.signer.verify(purpose, token).ok_or(Error::NoSuchPerson)?;
        let (handle, until) = signed.split_once('-').unwrap_or((signed, ""));
        if until.parse().is_ok_and(|until: i64| until < self.clock.now().as_second()) {
            return Err(Error::NoSuchPerson);
        }
        let query = sql("SELECT id AS person_id, people.* FROM people WHERE handle = $1
             OR id = (SELECT person_id FROM contacts WHERE id = $1)");
        query.bind(handle).optional(&self.database, Person::read).await?.ok_or(Error::NoSuchPerson)
    }
}
