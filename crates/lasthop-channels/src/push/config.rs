use std::num::NonZeroU16;

use lasthop_net::HostPattern;
use serde::Deserialize;

use super::vapid::Subject;

/// The `[push]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PushConfig {
    pub(super) contact: Option<Subject>,
    #[serde(default)]
    pub(super) services: Vec<HostPattern>,
    #[serde(default = "default_concurrency")]
    pub(super) concurrency: NonZeroU16,
}

fn default_concurrency() -> NonZeroU16 {
    const { NonZeroU16::new(32).unwrap() }
}
