//! A contact's life: added, announced, approved, confirmed and removed.

mod adding;
mod announcing;
mod approving;
mod confirming;
mod handle;
pub mod merging;
mod removing;

pub use handle::Contacts;
