//! `permit.decision`, the one event that the office offers, and who may follow it.

use jiff::Timestamp;
use lasthop_db::{FromRow, text_id};
use lasthop_wire::events::{Object, Occurrence};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    application::Application,
    cursor::Position,
    ids::ApplicationId,
    principal::{Principal, Role},
};

pub const NAME: &str = "permit.decision";

text_id!(EventId);

#[derive(FromRow)]
pub struct Event {
    pub position: Position,
    pub id: EventId,
    pub at: Timestamp,
    #[row(json)]
    pub data: Object,
}

impl Event {
    pub fn into_occurrence(self, cursor: Option<Position>) -> Occurrence {
        Occurrence {
            event_id: self.id.to_string(),
            name: NAME.to_owned(),
            timestamp: self.at.to_string(),
            data: self.data,
            cursor: cursor.map(|position| position.to_string()),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arguments {
    pub application_id: String,
    /// With no cursor, begin just before the latest event, so that subscribing late misses nothing.
    #[serde(default)]
    pub include_current: bool,
}

impl Arguments {
    pub fn parse(event_name: &str, arguments: &Object) -> Result<Self, EventsError> {
        if event_name != NAME {
            return Err(EventsError::NoSuchEvent);
        }
        serde_path_to_error::deserialize(arguments)
            .map_err(|error| EventsError::Invalid(format!("arguments: {error}")))
    }
}

/// The events of one application, which the caller may follow.
pub struct Interest {
    pub application_id: ApplicationId,
    pub include_current: bool,
}

/// A citizen follows their own applications, and a watcher follows any.
pub fn may_follow(caller: &Principal, application: &Application) -> bool {
    match caller.role {
        Role::Citizen => application.citizen == caller.name(),
        role => role == Role::Watcher,
    }
}

#[derive(Debug, thiserror::Error)]
pub enum EventsError {
    #[error("{0}")]
    Invalid(String),
    #[error("there is no such event; this server offers {NAME}")]
    NoSuchEvent,
    #[error("there is no subscription with this name, these arguments and this URL")]
    NoSuchSubscription,
    #[error("this token may not follow an application with that application_id, or there is none")]
    Forbidden,
    #[error("a citizen may hold {0} subscriptions; unsubscribe from one first")]
    TooManySubscriptions(u32),
    #[error("too many new callback URLs; try again in a minute")]
    TooManyChallenges,
    #[error("the only delivery.mode is webhook")]
    UnsupportedMode,
    #[error("the callback did not echo the challenge: {0}")]
    Callback(&'static str),
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}
