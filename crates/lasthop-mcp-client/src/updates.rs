//! A legacy session announces the changes of all its resources on one stream. This tells them apart.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard},
};

use serde_json::Value;
use tokio::sync::watch;

use crate::messages::Message;

pub const UPDATED: &str = "notifications/resources/updated";

#[derive(Default)]
pub struct Updates(Mutex<HashMap<String, watch::Sender<()>>>);

impl Updates {
    pub fn listen(&self, uri: &str) -> watch::Receiver<()> {
        self.by_uri().entry(uri.to_owned()).or_default().subscribe()
    }

    /// For a listener that is about to go. Says whether it is the last.
    pub fn leave(&self, uri: &str) -> bool {
        let mut all = self.by_uri();
        all.get(uri).is_some_and(|it| it.receiver_count() <= 1) && all.remove(uri).is_some()
    }

    /// A server may name a part of the resource that was subscribed to.
    pub fn announce(&self, message: &Message) {
        if message.method.as_deref() != Some(UPDATED) {
            return;
        }
        let params: Value = serde_json::from_str(message.params()).unwrap_or_default();
        let changed = params["uri"].as_str().unwrap_or_default();
        for (_, listeners) in self.by_uri().iter().filter(|(uri, _)| changed.starts_with(*uri)) {
            listeners.send_replace(());
        }
    }

    pub fn end(&self) {
        self.by_uri().clear();
    }

    fn by_uri(&self) -> MutexGuard<'_, HashMap<String, watch::Sender<()>>> {
        self.0.lock().expect("never poisoned")
    }
}
