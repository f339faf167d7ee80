//! The locks, in the order in which a transaction takes them, each with the invariant that it keeps.
//! The rows of jobs come after all of these.

use lasthop_db::{Lock, row_lock};

/// One holder is one person, and a ticket is used once.
pub const HOLDER: Lock = Lock::named(1, "holder");

/// A suppression reaches every contact that has the address, and confirmation mails keep to their
/// quotas. Nobody gains the address meanwhile.
pub const ADDRESS: Lock = Lock::named(2, "address");

/// Watches with the same topic and credential share one subscription. Its key is that identity.
pub const TOPIC: Lock = Lock::named(3, "topic");

/// A subscription lives as long as it has a watch, and its cursor moves only with its events.
pub const SUBSCRIPTION: Lock = row_lock!(4, "subscriptions", "id");

/// Guards all that is a person's: revisions are told in order, a notice has one state, a thread
/// with work has a job, the limits hold, and an erasure leaves nothing.
pub const PERSON: Lock = row_lock!(5, "people", "id");
