//! A ticket is a one-time code with which a citizen's browser may start a watch at the watcher.

use jiff::SignedDuration;

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, thiserror::Error)]
pub enum RedeemError {
    #[error("there is no such ticket for this subject, or it has expired")]
    Unknown,
    #[error("another watcher has redeemed this ticket")]
    Taken,
    #[error(transparent)]
    Database(#[from] lasthop_db::Error),
}
