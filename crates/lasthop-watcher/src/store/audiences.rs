//! Finds whom a bulletin is for: a webhook's subscriptions, and their watches a page at a time.

use std::collections::BTreeSet;

use lasthop_db::{FromRow, Reader, Result, sql};

use crate::model::{
    bulletin::FanOutId,
    ids::{SubscriptionId, WatchId},
    person::PersonId,
    source::SourceName,
    subscription::{RemoteId, Subscription},
    watch::Watch,
};

/// Of each subscription, the first watches by id that were there when a bulletin came.
pub struct Page<'a> {
    pub subscriptions: Vec<&'a SubscriptionId>,
    pub fan_out: FanOutId,
    pub after: Option<&'a WatchId>,
    /// The only watches to read, all of one subscription.
    pub among: Option<&'a BTreeSet<WatchId>>,
    /// For each subscription.
    pub most: usize,
}

/// As much of a watch as it takes to lock it.
#[derive(FromRow)]
pub struct Member {
    pub id: WatchId,
    pub subscription_id: SubscriptionId,
    pub person_id: PersonId,
    /// The subscription's oldest fan-out, if it has one.
    pub unfinished: Option<FanOutId>,
}

/// On PostgreSQL the collation picks the index `watches_in_order`.
macro_rules! read {
    ($reader:ident, $page:ident, $row:ty, $columns:literal) => {{
        let Page { subscriptions, fan_out, after, among, most } = $page;
        let after = after.map_or("", WatchId::as_str);
        let query = match among {
            None => sql(concat!("SELECT ", $columns, " FROM watches
                     WHERE subscription_id = $1 AND joined_after < $2 AND id > $3 ORDER BY id LIMIT $4"))
                .on_postgres(concat!("SELECT page.* FROM unnest($1) AS wanted, LATERAL (SELECT ", $columns, r#" FROM watches
                     WHERE subscription_id COLLATE "C" = wanted AND joined_after < $2 AND id COLLATE "C" > $3
                     ORDER BY id COLLATE "C" LIMIT $4) AS page ORDER BY page.id COLLATE "C""#))
                .bind_each(subscriptions)
                .bind(fan_out)
                .bind(after)
                .bind(*most as i64),
            Some(ids) => sql(concat!("SELECT ", $columns, " FROM watches
                     WHERE id = $1 AND joined_after < $2 AND subscription_id = $3"))
                .on_postgres(concat!("SELECT ", $columns, " FROM watches
                     WHERE id = ANY($1) AND joined_after < $2 AND subscription_id = $3"))
                .bind_each(Vec::from_iter(ids.iter().filter(|id| id.as_str() > after)))
                .bind(fan_out)
                .bind(subscriptions.first()),
        };
        let mut rows: Vec<$row> = query.all($reader).await?;
        if among.is_some() {
            rows.sort_by(|one, other| one.id.cmp(&other.id));
            rows.truncate(*most);
        }
        Ok(rows)
    }};
}

pub async fn members(reader: &Reader, page: &Page<'_>) -> Result<Vec<Member>> {
    read!(
        reader,
        page,
        Member,
        "id, subscription_id, person_id,
         (SELECT MIN(id) FROM fan_outs WHERE subscription_id = watches.subscription_id) AS unfinished"
    )
}

pub async fn watches(reader: &Reader, page: &Page<'_>) -> Result<Vec<Watch>> {
    read!(reader, page, Watch, "*")
}

/// The subscriptions that have any of these ids at their source.
pub async fn known_as(
    reader: &Reader,
    ids: BTreeSet<(&SourceName, &RemoteId)>,
) -> Result<Vec<Subscription>> {
    let query = sql("SELECT * FROM subscriptions WHERE source = $1 AND remote_id = $2")
        .on_postgres("SELECT known.* FROM unnest($1, $2) AS wanted (source, remote_id), LATERAL (
                 SELECT * FROM subscriptions WHERE source = wanted.source AND remote_id = wanted.remote_id OFFSET 0
             ) AS known")
        .keyed()
        .bind_each(ids.iter().map(|(source, _)| source))
        .bind_each(ids.iter().map(|(_, remote_id)| remote_id));
    query.all(reader).await
}
