use std::num::NonZeroU16;

use serde::Deserialize;

use crate::channel::ServiceUrl;

/// The `[ntfy]` table.
#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NtfyConfig {
    pub(super) url: ServiceUrl,
    pub(super) token: Option<String>,
    pub(super) concurrency: NonZeroU16,
}

impl Default for NtfyConfig {
    fn default() -> Self {
        let concurrency = const { NonZeroU16::new(8).unwrap() };
        Self { url: ServiceUrl::known("https://ntfy.sh"), token: None, concurrency }
    }
}
