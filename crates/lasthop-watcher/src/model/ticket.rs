//! A ticket is a one-time code from a source, with which a browser may start a watch.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{FromRow, text_id};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::canonical;
use serde_json::json;

use super::{
    error::Error,
    link::{Authority, Pass},
    person::{HolderHash, NO_HOLDER, Person},
    source::SourceName,
    stop::can_resume,
    topic::Topic,
    watch::Watch,
};

/// How long a used ticket is refused. A source's tickets must expire sooner than this.
pub const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(24);

text_id!(TicketHash);

impl TicketHash {
    pub fn of(source: &SourceName, ticket: &str) -> Self {
        sha256_hex(format!("{source} {ticket}")).into()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RedeemError {
    #[error("the source refused the ticket")]
    Refused,
    #[error("the ticket has been used")]
    Used,
    /// The ticket may still be good.
    #[error("{0}")]
    Unsure(String),
}

impl<E: Into<Error>> From<E> for RedeemError {
    fn from(error: E) -> Self {
        Self::Unsure(error.into().to_string())
    }
}

#[derive(FromRow)]
pub struct UsedTicket {
    /// `None` if they have been erased since.
    #[row(flatten, when = "person_id")]
    person: Option<Person>,
    used_at: Timestamp,
    round_then: i64,
}

impl UsedTicket {
    /// The pass that the first use gave.
    pub fn into_pass(self) -> Result<Pass, RedeemError> {
        let mut person = self.person.ok_or(RedeemError::Used)?;
        person.link_round = self.round_then;
        Ok(Pass::new(&person, Authority::Ticket, self.used_at))
    }
}

impl HolderHash {
    /// If the source named nobody, the hash is made from the topic.
    pub fn of(name: Option<&str>, topic: &Topic) -> Self {
        let hash = |name: &str| sha256_hex(json!([topic.source, name]).to_string());
        match name.filter(|name| !name.trim().is_empty()) {
            Some(name) => hash(name).into(),
            None => format!("{NO_HOLDER}{}", hash(&canonical(&topic.arguments))).into(),
        }
    }
}

/// A ticket for a watch that its person has stopped resumes that watch, and adds none.
pub fn watch_to_resume<'a>(watches: &'a [Watch], topic: &Topic) -> Option<&'a Watch> {
    watches.iter().find(|it| it.topic == *topic && it.terms.are_plain() && can_resume(it, watches))
}
