//! Fees, and the bill that they add up to.

mod bill;
pub(crate) mod fees;
mod prices;

pub use bill::{Bill, BillLine, LineKind, Refunds};
pub use prices::Price;
