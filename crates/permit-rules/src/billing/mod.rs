//! Fees, and the bill that they add up to.

mod bill;
pub(crate) mod fees;

pub use bill::{Bill, BillLine, LineKind, Refunds};
