//! The last hop, in stages: `claim` a thread's next delivery, `compose` and send it outside any
//! transaction, and `finish` by recording what came of it.

mod claim;
mod compose;
mod finish;
mod metrics;
mod settings;
mod worker;

pub use metrics::Metrics;
pub use settings::DeliverySettings;
pub use worker::Outbox;
