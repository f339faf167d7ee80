//! The locks, in the order in which a transaction takes them, each with the invariant that it keeps.
//!
//! An application's jobs belong to it. The queue also takes their rows, but never waits for one of
//! these locks while it holds them, so a transaction may touch them at any time.

use lasthop_db::{Lock, row_lock};

/// The key of a lock of which there is only one.
pub const WHOLE: [&str; 1] = [""];

/// An import compares with a register that stays as it is. Whoever locks land takes it shared, so
/// that the overlaps stay as they are.
pub const REGISTER: Lock = Lock::named(1, "register");

/// A draft becomes one application. Unpaid holds, stored bytes and subscriptions keep to their
/// limits, and a holder's subscriptions end with their last token. Its key is `role:name`.
pub const PRINCIPAL: Lock = Lock::named(2, "principal");

/// A line of the bank statement pays a second application only if a clerk was warned of the first.
pub const STATEMENT_LINE: Lock = Lock::named(3, "statement line");

/// No hold is made on land that is taken or full, and a closure reaches every hold in it. A parcel is
/// locked together with those that overlap it.
pub const LAND: Lock = row_lock!(4, "parcels", "id");

/// Guards all that is an application's: each step starts from the last, a bill is paid once and
/// refunded once, a subscriber gets every event after its cursor, and an erasure leaves nothing.
pub const APPLICATION: Lock = row_lock!(5, "applications", "id");

/// Numbers rise in commit order, so no reader passes over a late commit: those of applications,
/// changes, events, ledger entries and the desk's queue. They share one lock, so that a transaction
/// may draw them in any order. Nearly every writer needs it, so take it as late as you can.
///
/// It also keeps a restore's mark in place, so the recovery sees every refund that was held back.
pub const NUMBERING: Lock = Lock::named(6, "numbering");
