//! A person is an id, and how they like to be written to. The id is the host's own, unless a
//! ticket made the person.

use std::{fmt, str::FromStr};

use jiff::{SignedDuration, tz::TimeZone};
use lasthop_db::{Column, FromRow, text_id};
use lasthop_profiles::QuietHours;
use lasthop_serve::tokens::sha256_hex;
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

use super::{
    error::{Result, invalid},
    ids::PersonHandle,
};

const LONGEST_ID: usize = 256;
const LONGEST_LOCALE: usize = 35;
/// Begins the [`HolderHash`] of a ticket that named no holder.
pub(super) const NO_HOLDER: &str = "topic:";
/// How long a sign-up may stay unfinished, and how long a direct notice shows a person to be in use.
pub const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The host's own name for a person.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Column, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PersonId(String);

text_id! {
    /// Whose ticket it is, as a hash. The quota of confirmation mails is kept under it too.
    HolderHash
}

/// From a row of `people` whose id is selected as `person_id`.
#[derive(FromRow)]
pub struct Person {
    #[row(rename = "person_id")]
    pub id: PersonId,
    pub handle: PersonHandle,
    /// Only the sign-up links of this round are valid.
    pub link_round: i64,
    /// `None` unless a ticket made the person.
    pub holder: Option<HolderHash>,
    pub locale: Option<String>,
    pub time_zone: Option<String>,
    #[row(json)]
    pub quiet_hours: Option<QuietHours>,
}

/// A change of preferences. `Some(None)` clears a field. `None` leaves it as it is, so that a host
/// does not undo what the person chose.
#[derive(Default)]
pub struct Preferences {
    pub locale: Option<Option<String>>,
    pub time_zone: Option<Option<String>>,
    pub quiet_hours: Option<Option<QuietHours>>,
}

impl PersonId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for PersonId {
    fn as_ref(&self) -> &str {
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

impl fmt::Display for PersonId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl HolderHash {
    /// If the source named nobody, each ticket makes a new person, and the hash only keys the quota.
    pub fn is_named(&self) -> bool {
        !self.as_str().starts_with(NO_HOLDER)
    }
}

impl Preferences {
    /// Whether the person's quiet hours may end at another time after this change.
    pub fn moves_quiet_hours(&self) -> bool {
        self.time_zone.is_some() || self.quiet_hours.is_some()
    }
}

impl Person {
    pub fn zone(&self) -> Option<TimeZone> {
        TimeZone::get(self.time_zone.as_ref()?).ok()
    }

    pub fn named_holder(&self) -> Option<&HolderHash> {
        self.holder.as_ref().filter(|holder| holder.is_named())
    }

    /// Whose quota a confirmation mail counts against. A holder's quota outlives an erasure. A
    /// person whom no ticket made counts as their own holder.
    pub fn quota_key(&self) -> HolderHash {
        self.holder.clone().unwrap_or_else(|| sha256_hex(self.id.as_str()).into())
    }

    /// The person after the change, if their preferences are then valid as a whole.
    pub fn with(self, change: Preferences) -> Result<Self> {
        let person = Self {
            locale: change.locale.unwrap_or(self.locale),
            time_zone: change.time_zone.unwrap_or(self.time_zone),
            quiet_hours: change.quiet_hours.unwrap_or(self.quiet_hours),
            ..self
        };
        person.check().map(|()| person)
    }

    fn check(&self) -> Result<()> {
        let is_tag =
            |tag: &String| tag.len() <= LONGEST_LOCALE && tag.parse::<LanguageIdentifier>().is_ok();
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
