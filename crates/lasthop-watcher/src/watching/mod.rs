//! Follows watches at their sources, and hands what is news to the `ledger`.
//!
//! `watches` stores a watch and its subscription. `checks` looks at the subscription on time, in one of
//! the `ways`. What it finds, or what comes in by `webhooks`, goes through `reporting`.
//!
//! Each imports only from those before it: `vault`, `sources`, `grants`, `subscriptions`, `watches`, `reporting`,
//! `ways`, and then `checks`, `webhooks` and `heartbeat`.

mod checks;
mod grants;
mod heartbeat;
mod reporting;
mod sources;
mod subscriptions;
mod vault;
mod watches;
mod ways;
mod webhooks;

pub use checks::{Checks, queue_due_checks};
pub use grants::{Grants, Refreshes, Secret};
pub use heartbeat::Heartbeat;
pub use reporting::{FanOuts, Reporter};
pub use sources::{
    Description, Headers, LoginConfig, Patience, Source, SourceConfig, SourceSetup, SourceUrl,
    Sources, Unusable, Watchable,
};
pub use vault::{KeyFile, SHORTEST_KEY, Vault};
pub use watches::{
    Advice, Made, NOT_SERVED, NewWatch, Served, SignIns, Watches, described_watches, end_watch,
    find_watch, look_for_service, watches_of,
};
pub use webhooks::{Incoming, Intake, Rejection, Webhooks};
