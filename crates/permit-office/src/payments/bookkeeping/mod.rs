//! What a clerk enters in the books. No provider takes part.

mod bank;
mod cash;
mod handle;
mod reversals;
mod settlements;

pub use cash::record_cash;
pub use handle::Bookkeeping;
