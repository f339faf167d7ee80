//! The money side of advancing a case: offsets, refunds and ledger entries, all in the caller's
//! transaction. It talks to no provider. A refund is only ordered here, as a row and a job.

mod allocation;
mod attempts;
mod balancing;
mod discrepancies;
mod offsets;
mod refunds;
mod totals;

pub use allocation::{allocate, book_fee_lines, last_payment};
pub use attempts::{is_being_confirmed, recheck};
pub use balancing::balance;
pub use discrepancies::list_discrepancy;
pub use offsets::{cover_loss, offset};
pub use refunds::{add_refund, cancel_refund, move_refund, order_refund};
pub use totals::{held, holdings, missing, overpaid, owed, shortfall, unbooked};
