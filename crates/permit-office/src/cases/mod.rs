//! How an application changes. `opening` creates one, and every later step goes through `advance`,
//! in the transaction of the use case that takes it.

mod advance;
pub mod closures;
mod events;
pub mod holds;
mod lapses;
pub mod locking;
pub mod lookup;
pub mod money;
pub mod opening;
pub mod queue;
mod repricing;

pub use advance::{Cases, next_revision};
pub use lapses::Lapses;
