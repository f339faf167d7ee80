//! The record of what to tell whom, and how far that has got: held news, notices, deliveries,
//! holds, suppressions and receipts.
//!
//! Each command runs in its caller's transaction and uses no network. It loads through `store`,
//! decides in `model`, and writes through `store`. The caller has locked each person whom it touches.

pub mod answers;
mod cancellations;
mod deliveries;
mod direct;
pub mod events;
mod handle;
mod history;
pub mod holding;
pub mod holds;
mod notices;
mod phrases;
mod profiles;
pub mod rations;
mod receipts;
pub mod releases;
pub mod reminders;
mod wording;

pub use direct::{add_direct, advance_stage, cancel_direct};
pub use handle::{Ledger, Policy};
pub use history::Told;
pub use profiles::Profiles;
