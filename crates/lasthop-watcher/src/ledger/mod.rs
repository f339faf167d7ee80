//! The record of what to tell whom, and how far that has got: notices, deliveries, holds,
//! suppressions and receipts.
//!
//! Each command runs in its caller's transaction and uses no network. It loads through `store`,
//! decides in `model`, and writes through `store`. The caller has locked each person whom it touches.

mod cancellations;
mod deliveries;
pub mod events;
mod handle;
pub mod holds;
mod notices;
mod profiles;
mod receipts;
pub mod reminders;

pub use handle::Ledger;
pub use profiles::Profiles;
