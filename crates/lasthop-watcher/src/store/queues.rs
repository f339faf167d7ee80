//! The job queues. Their names are here so that a producer need not import a worker.

use lasthop_db::Queue;

/// A job's subject is a subscription's id, and its lane is the source.
pub const CHECKS: Queue = Queue("checks");
/// A job's subject is a thread of deliveries, and its lane is the relay or a push service.
pub const DELIVERIES: Queue = Queue("deliveries");
/// A job's subject is a receipt's id, and its lane is the receiver.
pub const RECEIPTS: Queue = Queue("receipts");
/// Polls of the mailbox that bounces return to.
pub const MAILBOX: Queue = Queue("mailbox");
/// A job's subject is a subscription that has fan-outs stored. All are in one lane.
pub const FAN_OUTS: Queue = Queue("fan-outs");
