//! Tickets, of which only the hash is stored.

use jiff::Timestamp;
use lasthop_db::{Result, Transaction, sql};
use lasthop_serve::tokens::Token;

use crate::model::{ids::ApplicationId, principal::Principal};

pub async fn insert(
    transaction: &Transaction,
    ticket: &Token,
    application: &ApplicationId,
    expires_at: Timestamp,
) -> Result<()> {
    sql("INSERT INTO tickets (hash, application_id, expires_at) VALUES ($1, $2, $3)")
        .bind(ticket.hash())
        .bind(application)
        .bind(expires_at)
        .execute(transaction)
        .await
}

/// Marks the ticket as `watcher`'s, unless it is redeemed already. Gives whoever redeemed it first,
/// as `role:name`, or `None` if the application has no such live ticket.
pub async fn redeem(
    transaction: &Transaction,
    ticket: &Token,
    application: &ApplicationId,
    watcher: &Principal,
    now: Timestamp,
) -> Result<Option<String>> {
    sql("UPDATE tickets SET redeemed_by = COALESCE(redeemed_by, $1)
             WHERE hash = $2 AND application_id = $3 AND expires_at > $4 RETURNING redeemed_by")
    .bind(watcher.to_string())
    .bind(ticket.hash())
    .bind(application)
    .bind(now)
    .optional(transaction)
    .await
}
