//! Counts for `/metrics`, the operator's page and `lasthop check`.

use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_db::{FromRow, Reader, Result, sql};

use super::selections::address_pattern;
use crate::model::source::SourceName;

#[derive(FromRow)]
pub struct QueuedDeliveries {
    pub queued: i64,
    /// Not due yet.
    pub held: i64,
    pub misconfigured: i64,
    /// The earliest due time.
    pub oldest: Option<Timestamp>,
}

#[derive(FromRow)]
pub struct MisconfiguredDeliveries {
    pub held: i64,
    /// The commonest.
    pub reason: String,
}

#[derive(FromRow)]
pub struct Subscriptions {
    pub known: i64,
    pub failing: i64,
    pub heard_from_at: Option<Timestamp>,
}

pub async fn queued(reader: &Reader, channel: Kind, now: Timestamp) -> Result<QueuedDeliveries> {
    sql("SELECT COUNT(*) AS queued, COUNT(CASE WHEN due_at > $2 THEN 1 END) AS held, MIN(due_at) AS oldest,
                     COUNT(CASE WHEN misconfigured = 1 THEN 1 END) AS misconfigured
                 FROM deliveries JOIN contacts ON id = contact_id WHERE state = 'queued' AND address LIKE $1")
        .bind(address_pattern(channel))
        .bind(now)
        .one(reader)
        .await
}

pub async fn misconfigured(
    reader: &Reader,
    channel: Kind,
) -> Result<Option<MisconfiguredDeliveries>> {
    sql("SELECT reason, CAST(SUM(COUNT(*)) OVER () AS BIGINT) AS held
                 FROM deliveries JOIN contacts ON id = contact_id
                 WHERE state = 'queued' AND misconfigured = 1 AND address LIKE $1
                 GROUP BY reason ORDER BY COUNT(*) DESC, reason LIMIT 1")
    .bind(address_pattern(channel))
    .optional(reader)
    .await
}

pub async fn subscriptions(reader: &Reader, source: &SourceName) -> Result<Subscriptions> {
    sql("SELECT COUNT(*) AS known, COUNT(CASE WHEN failures > 0 THEN 1 END) AS failing,
                     MAX(polled_at) AS heard_from_at FROM subscriptions WHERE source = $1")
    .bind(source)
    .one(reader)
    .await
}
