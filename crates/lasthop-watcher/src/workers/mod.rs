//! What runs in the background: sending deliveries and receipts, reading returned mail, and
//! following up.

pub mod bounces;
pub mod followups;
pub mod mailbox;
pub mod outbox;
pub mod push_keys;
pub mod receipts;
