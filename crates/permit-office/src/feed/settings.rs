//! The config's `[handoff]` and `[webhooks]` tables.

use lasthop_db::Schedule;
use lasthop_serve::public_url::PublicUrl;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HandoffSettings {
    pub watcher_url: PublicUrl,
    /// This office's name in the watcher's config.
    pub source: String,
}

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WebhookSettings {
    pub retry: Schedule,
}

impl Default for WebhookSettings {
    /// The first retry is quick: a receiver answers 503 until its subscribe call has returned.
    fn default() -> Self {
        Self { retry: Schedule::of(&[(0.5, 1), (2.0, 2), (15.0, 20)]) }
    }
}
