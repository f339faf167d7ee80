//! Following applications through every change, whether or not it raises an event.

use std::sync::Arc;

use lasthop_db::Database;

use super::listeners::{Listener, Listeners};
use crate::{
    model::{application::Application, principal::Principal},
    store::applications,
};

pub struct Revisions {
    database: Arc<Database>,
    listener: Listener,
    /// Each application as it was last reported, with the follower's own name for it.
    known: Vec<(String, Application)>,
}

impl Revisions {
    /// `None` if the caller is a citizen who has too many listeners already.
    pub fn follow(
        database: Arc<Database>,
        listeners: &Listeners,
        caller: &Principal,
        known: Vec<(String, Application)>,
    ) -> Option<Self> {
        let listener =
            listeners.listen(caller, known.iter().map(|(_, application)| &application.id))?;
        Some(Self { database, listener, known })
    }

    /// Waits until one of the applications has changed, and gives its name.
    pub async fn next(&mut self) -> String {
        loop {
            for (name, known) in &mut self.known {
                match applications::find(&self.database, &(&known.id).into()).await {
                    Ok(Some(current)) if current.revision != known.revision => {
                        *known = current;
                        return name.clone();
                    }
                    Ok(_) => {}
                    Err(cause) => tracing::warn!(%cause, "a resource's update may be late"),
                }
            }
            self.listener.woken().await;
        }
    }
}
