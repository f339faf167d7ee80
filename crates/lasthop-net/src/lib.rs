//! HTTP to URLs that a caller chose: webhook callbacks and push endpoints.
//!
//! It knows neither permits nor people. Internal to Lasthop: only the binaries are a public
//! interface.

mod addresses;
mod client;
mod guard;
mod webhook;

pub use client::{GuardedClient, SendError, read_capped};
pub use guard::{Destinations, Guard, HostPattern, NetworkConfig, Refused};
pub use webhook::{Webhook, WebhookFailure};

pub const USER_AGENT: &str = concat!("lasthop/", env!("CARGO_PKG_VERSION"));
