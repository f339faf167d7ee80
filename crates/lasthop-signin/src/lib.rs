//! Signing in with no identity provider.
//!
//! `oauth` is an authorization server for assistants. Its service says who is at the browser, and
//! it does the rest. `accounts` is one way to know that: passkeys and a recovery code.
//!
//! It knows neither permits nor addresses: a person is a *subject*, a text that the service
//! chooses. Internal to Lasthop: only the binaries are a public interface.

#[cfg(feature = "accounts")]
mod accounts;
mod oauth;
mod rations;
mod seals;
mod store;

#[cfg(feature = "accounts")]
pub use accounts::{AccountError, AccountRations, Accounts, Ceremony, NewPasskey, Signed};
use lasthop_db::{Migration, migration};
use lasthop_serve::embed;
pub use oauth::{Authority, ConnectionRequest, RESOURCE_METADATA, challenge, resource_metadata};
pub use rations::take_one_of;
#[cfg(feature = "accounts")]
pub use store::accounts::{
    Account, ListedPasskey, Member, account_of, members, passkeys_of, remove_account,
};
pub use store::connections::{Connection, connections_of, end_connection, end_connections_of};

/// Steps for the service's own list of migrations.
pub const CONNECTIONS: Migration = migration!("connections");
pub const ACCOUNTS: Migration = migration!("accounts");

pub const LANGUAGES: &[(&str, &str)] =
    embed!["../languages/": "en.ftl", "de.ftl", "es.ftl", "fr.ftl"];
pub const TEMPLATES: &[(&str, &str)] =
    embed!["../pages/": "connect.html", "connections.html", "not-connected.html"];
