//! Taking a fee exactly once, and giving back what is not the office's to keep.
//!
//! An attempt and its idempotency key are stored before the provider hears of them, and at most one
//! attempt is unresolved. One whose reply was lost is looked up, and only then sent again. A decline
//! ends the attempt, so the next method gets a key of its own.
//!
//! After every commit, what has succeeded less what is refunded equals the case's `paid`, and the
//! ledger has an entry for all that has moved. It is more while refunds wait for [`recovery`]
//! after a restore, and less only for as long as that is a discrepancy.

mod answers;
mod arrivals;
mod attempts;
mod bookkeeping;
mod handle;
mod hints;
mod lost_charges;
mod outflows;
mod providers;
mod recovery;
mod refunds;
mod review;
mod sandbox;
mod settings;
mod settling;

pub use bookkeeping::{Bookkeeping, record_cash};
pub use handle::Payments;
pub use settings::PaymentsConfig;
pub use settling::Settling;
