//! The clerks' side, in order: the `queue`, `decisions`, and then `permits` and `letters`. Beside
//! those are the `calendar`, and `exports` for the town's accounts.

mod calendar;
mod decisions;
mod dossier;
pub mod exports;
mod letters;
mod permit_text;
mod permits;
mod queue;

pub use calendar::Calendar;
pub use decisions::Decisions;
pub use dossier::dossier;
pub use letters::Letters;
pub use permits::Permits;
pub use queue::{Page, Queue};
