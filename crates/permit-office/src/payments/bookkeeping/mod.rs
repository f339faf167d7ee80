//! What a clerk enters in the books. No provider takes part.

mod bank;
mod handle;
mod reversals;
mod settlements;

pub use handle::Bookkeeping;
