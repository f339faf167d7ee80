//! The last hop, in stages: `claim` the next delivery of a batch of threads, `compose` and send each
//! outside any transaction, and `finish` by recording a batch of outcomes.

mod claim;
mod compose;
mod finish;
mod log;
mod metrics;
mod paying;
mod report;
mod settings;
mod worker;

pub use metrics::Metrics;
pub use settings::DeliverySettings;
pub use worker::Outbox;
