//! Fees, and the bill that they add up to.

mod bill;
mod fee;
mod line;
mod prices;
mod rate;
mod repricing;
mod tariff;
mod units;

pub use bill::{Bill, Refunds};
pub(crate) use fee::Fee;
pub use line::{BillLine, LineKind, Vat};
pub use prices::Price;
pub(crate) use repricing::{Repricing, without_days};
pub(crate) use tariff::{LaterMinimum, Tariff};
