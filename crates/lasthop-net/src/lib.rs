//! Outgoing HTTP: to URLs that a caller chose, which are guarded, and for OAuth tokens.
//!
//! It knows neither permits nor people. Internal to Lasthop: only the binaries are a public
//! interface.

mod addresses;
mod client;
mod guard;
mod oauth;
mod proxies;
mod retry_after;
mod tls;
mod webhook;

pub use client::{
    GuardedClient, SendError, USER_AGENT, is_private_host, read_capped, trusted_client,
    trusted_client_with,
};
pub use guard::{Destinations, Guard, HostPattern, NetworkConfig, Refused};
pub use oauth::{AccessTokens, OAuthConfig, TokenError, with_basic_login};
pub use retry_after::retry_after;
pub use tls::tls_config;
pub use webhook::{Webhook, WebhookFailure, signed};
