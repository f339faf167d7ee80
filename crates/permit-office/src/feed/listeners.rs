//! Wakes the connected hosts that follow an application when it changes. Any process may have
//! changed it, so one task polls the database, and only while someone listens.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, Weak},
    time::Duration,
};

use lasthop_db::{Database, Result};
use tokio::sync::Notify;

use crate::{
    model::{
        ids::ApplicationId,
        principal::{Principal, Role},
    },
    store::changes,
};

pub const MOST_LISTENERS_PER_CITIZEN: u32 = 32;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Clones share their listeners.
#[derive(Clone)]
pub struct Listeners {
    database: Arc<Database>,
    registry: Arc<Mutex<Registry>>,
}

#[derive(Default)]
struct Registry {
    by_application: HashMap<ApplicationId, Vec<Weak<Notify>>>,
    by_citizen: HashMap<String, Vec<Weak<Notify>>>,
    is_polling: bool,
}

/// It misses no change, but may be woken when there is none.
pub struct Listener(Arc<Notify>);

impl Listener {
    pub async fn woken(&self) {
        self.0.notified().await;
    }
}

impl Listeners {
    pub fn new(database: Arc<Database>) -> Self {
        Self { database, registry: Arc::default() }
    }

    /// `None` if the caller is a citizen who has too many listeners already.
    pub fn listen<'a>(
        &self,
        caller: &Principal,
        applications: impl IntoIterator<Item = &'a ApplicationId>,
    ) -> Option<Listener> {
        let (mut registry, listener) = (self.registry(), Arc::new(Notify::new()));
        if caller.role == Role::Citizen {
            let held = registry.by_citizen.entry(caller.to_string()).or_default();
            held.retain(is_alive);
            if held.len() >= MOST_LISTENERS_PER_CITIZEN as usize {
                return None;
            }
            held.push(Arc::downgrade(&listener));
        }
        for id in applications {
            registry.by_application.entry(id.clone()).or_default().push(Arc::downgrade(&listener));
        }
        if !std::mem::replace(&mut registry.is_polling, true) {
            tokio::spawn(self.clone().poll_for_changes());
        }
        Some(Listener(listener))
    }

    async fn poll_for_changes(self) {
        let mut seen = None;
        while self.registry().prune() {
            // If the database is lost, the next poll starts from the same change.
            seen = self.wake_for_changes(seen).await.ok().or(seen);
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// Gives the number of the latest change. The first poll cannot tell what is new, so it wakes
    /// everyone.
    async fn wake_for_changes(&self, seen: Option<i64>) -> Result<i64> {
        let Some(seen) = seen else {
            let latest = changes::latest_number(&self.database).await?;
            wake(self.registry().by_application.values());
            return Ok(latest);
        };
        let changed = changes::since(&self.database, seen, u32::MAX).await?;
        let registry = self.registry();
        wake(changed.iter().filter_map(|change| registry.by_application.get(&change.id)));
        Ok(changed.iter().map(|change| change.number).fold(seen, i64::max))
    }

    fn registry(&self) -> MutexGuard<'_, Registry> {
        self.registry.lock().expect("never poisoned")
    }
}

impl Registry {
    /// Forgets the listeners that have been dropped. Says whether any are left to poll for.
    fn prune(&mut self) -> bool {
        let prune = |list: &mut Vec<Weak<Notify>>| {
            list.retain(is_alive);
            !list.is_empty()
        };
        self.by_application.retain(|_, list| prune(list));
        self.by_citizen.retain(|_, list| prune(list));
        self.is_polling = !self.by_application.is_empty();
        self.is_polling
    }
}

fn is_alive(listener: &Weak<Notify>) -> bool {
    listener.strong_count() > 0
}

fn wake<'a>(lists: impl Iterator<Item = &'a Vec<Weak<Notify>>>) {
    lists.flatten().filter_map(Weak::upgrade).for_each(|listener| listener.notify_one());
}
