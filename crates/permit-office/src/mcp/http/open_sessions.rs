//! Whose legacy sessions are open, and which one ends when there are too many. Its client then gets
//! 404, upon which MCP has it send `initialize` again.

use std::{
    cmp::Reverse,
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Instant,
};

use rmcp::transport::streamable_http_server::{
    SessionId, SessionManager, session::local::LocalSessionManager,
};

use super::settings::HttpOptions;
use crate::model::principal::Principal;

pub struct OpenSessions {
    manager: Arc<LocalSessionManager>,
    most_per_caller: usize,
    most_in_all: usize,
    by_id: Mutex<HashMap<SessionId, Session>>,
}

struct Session {
    caller: String,
    used_at: Instant,
    in_use: InUse,
}

/// Each request and stream of a session holds a clone.
pub type InUse = Arc<()>;

impl OpenSessions {
    pub fn new(manager: Arc<LocalSessionManager>, options: &HttpOptions) -> Self {
        Self {
            manager,
            most_per_caller: options.sessions_per_caller.get() as usize,
            most_in_all: options.sessions.get() as usize,
            by_id: Mutex::default(),
        }
    }

    pub fn mark_used(&self, id: &str) -> Option<InUse> {
        let mut by_id = self.by_id();
        let session = by_id.get_mut(id)?;
        session.used_at = Instant::now();
        Some(session.in_use.clone())
    }

    pub async fn add(&self, id: &str, caller: &Principal) {
        let surplus = {
            let live = self.manager.sessions.read().await;
            let (mut by_id, caller) = (self.by_id(), caller.to_string());
            by_id.retain(|id, _| live.contains_key(id));
            let surplus = self.surplus(&by_id, &caller).inspect(|id| drop(by_id.remove(id)));
            let session = Session { caller, used_at: Instant::now(), in_use: InUse::default() };
            by_id.insert(id.into(), session);
            surplus
        };
        if let Some(id) = surplus
            && let Err(cause) = self.manager.close_session(&id).await
        {
            tracing::warn!(%cause, "a surplus session did not end cleanly");
        }
    }

    /// The session to end, if any. A caller at their limit loses their own idlest. At the office's
    /// limit, whoever has most loses theirs, so that those with many cannot push out those with few.
    fn surplus(&self, by_id: &HashMap<SessionId, Session>, caller: &str) -> Option<SessionId> {
        let mut held = HashMap::from([(caller, 1)]);
        for session in by_id.values() {
            *held.entry(session.caller.as_str()).or_default() += 1;
        }
        let (has_too_many, is_full) =
            (held[caller] > self.most_per_caller, by_id.len() >= self.most_in_all);
        by_id
            .iter()
            .filter(|(_, session)| if has_too_many { session.caller == caller } else { is_full })
            .min_by_key(|(_, Session { caller, used_at, in_use })| {
                (Reverse(held[caller.as_str()]), Arc::strong_count(in_use) > 1, *used_at)
            })
            .map(|(id, _)| id.clone())
    }

    fn by_id(&self) -> MutexGuard<'_, HashMap<SessionId, Session>> {
        self.by_id.lock().expect("never poisoned")
    }
}
