//! The names of the job queues.

use lasthop_db::Queue;

/// Events on their way to subscribers.
pub const WEBHOOKS: Queue = Queue("webhooks");
/// Payments and refunds whose outcome is not known yet.
pub const SETTLING: Queue = Queue("settling");
/// Applications that have a deadline.
pub const LAPSES: Queue = Queue("lapses");
