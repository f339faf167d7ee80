//! Telling the outside of decisions, and hearing back.
//!
//! `cases` raises an event. A subscriber gets it by `subscriptions` and `webhooks`, or reads it by
//! `events` and `streams`, which `listeners` wake. `tickets` hand a citizen over to the watcher, and
//! `receipts` come back from there.

mod callbacks;
mod events;
mod listeners;
mod reading;
mod receipts;
mod revisions;
mod settings;
mod streams;
mod subscriptions;
mod tickets;
mod webhooks;

pub use callbacks::Callbacks;
pub use events::Events;
pub use listeners::{Listeners, MOST_LISTENERS_PER_CITIZEN};
pub use receipts::Receipts;
pub use revisions::Revisions;
pub use settings::{HandoffSettings, WebhookSettings};
pub use subscriptions::Subscriptions;
pub use tickets::Tickets;
pub use webhooks::{WebhookSender, webhook_attempts};
