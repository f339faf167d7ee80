//! The locks, in the order in which a transaction takes them, each with the invariant that it keeps.
//! The rows of jobs come after all of these.

use lasthop_db::{Lock, row_lock};

/// Nodes that start together make one first key, and each rotation gets the next id.
pub const PUSH_KEYS: Lock = Lock::named(0, "push keys");

/// One holder is one person, a ticket is used once, and the confirmation mails that one asker
/// causes keep to their quota. The holder gains and loses no person meanwhile.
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

/// All nodes together keep to the ration of a channel whose messages cost money.
pub const RATION: Lock = Lock::named(6, "ration");
