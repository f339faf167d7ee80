//! A person is an id that the host chose, and how they like to be written to.

use jiff::tz::TimeZone;
use lasthop_db::{Reader, sql};
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

use crate::{
    error::{Error, Result, invalid},
    watcher::Watcher,
};

const LONGEST_ID: usize = 256;

#[derive(Serialize, Deserialize)]
#[serde(try_from = "String")]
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preferences {
    locale: Option<String>,
    time_zone: Option<String>,
}

impl Preferences {
    fn check(&self) -> Result<()> {
        if self
            .locale
            .as_ref()
            .is_some_and(|tag| tag.len() > 35 || tag.parse::<LanguageIdentifier>().is_err())
        {
            return invalid("locale: expected a language tag such as en or de-AT");
        }
        if self.time_zone.as_ref().is_some_and(|name| TimeZone::get(name).is_err()) {
            return invalid("time_zone: expected an IANA name such as Europe/Berlin");
        }
        Ok(())
    }
}

pub async fn find(reader: &Reader, person: &PersonId) -> Result<Preferences> {
    sql("SELECT locale, time_zone FROM people WHERE id = $1")
        .bind(person.as_str())
        .optional(reader, |row| {
            Ok(Preferences {
                locale: row.optional("locale")?,
                time_zone: row.optional("time_zone")?,
            })
        })
        .await?
        .ok_or(Error::NoSuchPerson)
}

impl Watcher {
    /// Creates the person, or replaces their preferences. Contacts and watches stay.
    pub async fn put_person(&self, person: &PersonId, preferences: Preferences) -> Result<()> {
        preferences.check()?;
        let transaction = self.database.write().await?;
        sql("INSERT INTO people (id, locale, time_zone) VALUES ($1, $2, $3)
             ON CONFLICT (id) DO UPDATE SET locale = $2, time_zone = $3")
        .bind(person.as_str())
        .bind(preferences.locale)
        .bind(preferences.time_zone)
        .run(&transaction)
        .await?;
        Ok(transaction.commit().await?)
    }
}
