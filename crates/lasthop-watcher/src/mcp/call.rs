//! What every tool is given: whose assistant it is, and what is open to it.

use std::sync::Arc;

use lasthop_db::Database;
use rmcp::ErrorData;

use crate::{
    model::{
        error::{Error, Result},
        person::{Person, PersonId, Preferences},
        watch::Author,
    },
    operating::ServiceProbe,
    people::{Links, Notices, People},
    store::people,
    watching::{Source, Sources, Watches},
};

pub const HOW_TO_SIGN_UP: &str = "They choose how to be told at signup_url: give them that link.";

pub struct Handles {
    pub database: Arc<Database>,
    pub sources: Sources,
    pub watches: Watches,
    pub people: People,
    pub links: Links,
    pub notices: Notices,
    pub service: ServiceProbe,
}

/// An assistant, and the sources that are open to it just now.
pub struct Call<'a> {
    pub handles: &'a Handles,
    pub person: &'a PersonId,
    pub is_local: bool,
    pub sources: Vec<&'a Source>,
}

impl Call<'_> {
    pub fn author(&self) -> Author {
        if self.is_local { Author::LocalAssistant } else { Author::Assistant }
    }

    /// On stdio the person is made when they are first needed.
    pub async fn require_person(&self) -> Result<Person> {
        if self.is_local {
            self.handles.people.put(self.person, Preferences::default()).await?;
        }
        people::require(&self.handles.database, self.person).await
    }
}

impl From<Error> for ErrorData {
    fn from(error: Error) -> Self {
        let Error::Database(cause) = error else {
            return Self::invalid_params(error.to_string(), None);
        };
        tracing::error!(%cause, "an MCP request failed");
        Self::internal_error("the watcher cannot use its database just now: try again", None)
    }
}
