//! Counts the attempts that cost money. To add one, the caller holds the channel's ration.

use jiff::Timestamp;
use lasthop_channels::{Address, Kind};
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::random_id;

use crate::model::{
    ids::AddressHash,
    ration::{LASTS, Spent},
};

pub async fn spent(
    reader: &Reader,
    channel: Kind,
    to: Option<&Address>,
    now: Timestamp,
) -> Result<Spent> {
    sql("SELECT COUNT(*) AS in_all, COUNT(*) FILTER (WHERE identity = $3) AS to_the_address,
             COUNT(*) FILTER (WHERE is_confirmation = 1) AS confirmations
         FROM paid_messages WHERE sent_at > $1 AND channel = $2")
    .bind(now - LASTS)
    .bind(channel.name())
    .bind(to.map(AddressHash::of))
    .one(reader)
    .await
}

/// Gives the id by which to take it back.
pub async fn count(
    transaction: &Transaction,
    to: &Address,
    is_confirmation: bool,
    now: Timestamp,
) -> Result<String> {
    sql("INSERT INTO paid_messages (id, channel, identity, is_confirmation, sent_at) VALUES ($1, $2, $3, $4, $5) RETURNING id")
        .bind(random_id("paid"))
        .bind(to.kind().name())
        .bind(AddressHash::of(to))
        .bind(is_confirmation)
        .bind(now)
        .one(transaction)
        .await
}

pub async fn take_back(transaction: &Transaction, id: &str) -> Result<()> {
    sql("DELETE FROM paid_messages WHERE id = $1").bind(id).execute(transaction).await
}
