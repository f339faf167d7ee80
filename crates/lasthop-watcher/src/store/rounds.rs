//! Which of a subscription's watches a check reads, and which have yet to have its round. Each query
//! follows an index to a limit, so none grows with the number of watches.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use serde::Serialize;

use crate::model::{
    ids::{SubscriptionId, WatchId},
    person::PersonId,
    round::Round,
    watch::Watch,
};

#[derive(FromRow)]
pub struct Recipient {
    pub subscription_id: SubscriptionId,
    pub id: WatchId,
    pub person_id: PersonId,
}

/// A round, and whether it is also for watches that the source has not accepted.
pub struct Reach<'a> {
    pub subscription: &'a SubscriptionId,
    pub round: i64,
    pub has_failed: bool,
}

/// For each subscription: up to `most` new watches, as many that have only had failed checks, one
/// that is accepted, and one with an untold gap whose last warning was by `told_by`.
pub async fn samples(
    reader: &Reader,
    subscriptions: &[SubscriptionId],
    most: u32,
    told_by: Timestamp,
) -> Result<Vec<Watch>> {
    macro_rules! of {
        ($subscription:literal) => {
            concat!(
                "SELECT * FROM (SELECT * FROM watches WHERE subscription_id = ", $subscription,
                " AND way IS NULL AND round = 0 LIMIT $2) AS taken_new
                UNION ALL SELECT * FROM (SELECT * FROM watches WHERE subscription_id = ", $subscription,
                " AND way IS NULL AND round > 0 ORDER BY round LIMIT $2) AS taken_failed
                UNION ALL SELECT * FROM (SELECT * FROM watches WHERE subscription_id = ", $subscription,
                " AND way IS NOT NULL ORDER BY round LIMIT 1) AS taken_accepted
                UNION ALL SELECT * FROM (SELECT * FROM watches WHERE subscription_id = ", $subscription,
                " AND has_untold_gap = 1 AND state <> 'paused' AND gap_told_at <= $3 ORDER BY gap_told_at LIMIT 1) AS taken_untold"
            )
        };
    }
    sql(of!("$1"))
        .on_postgres(concat!(
            "SELECT found.* FROM unnest($1) AS wanted, LATERAL (",
            of!("wanted"),
            ") AS found"
        ))
        .keyed()
        .bind_each(subscriptions)
        .bind(most)
        .bind(told_by)
        .all(reader)
        .await
}

/// For each subscription, up to `most` watches that have not had its round. A new watch is not among
/// them, since only a check that has read it counts for it.
pub async fn behind(reader: &Reader, rounds: &[Reach<'_>], most: u32) -> Result<Vec<Recipient>> {
    macro_rules! of {
        ($subscription:literal, $round:literal, $has_failed:literal) => {
            concat!(
                "SELECT * FROM (SELECT subscription_id, id, person_id FROM watches WHERE subscription_id = ",
                $subscription, " AND way IS NOT NULL AND round < ", $round, " ORDER BY round LIMIT $4) AS taken_accepted
                UNION ALL SELECT * FROM (SELECT subscription_id, id, person_id FROM watches WHERE subscription_id = ",
                $subscription, " AND way IS NULL AND round > 0 AND round < ", $round, " * ", $has_failed,
                " ORDER BY round LIMIT $4) AS taken_failed LIMIT $4"
            )
        };
    }
    sql(of!("$1", "$2", "$3"))
        .on_postgres(concat!(
            "SELECT found.* FROM unnest($1, $2, $3) AS given (wanted, number, has_failed), LATERAL (",
            of!("wanted", "number", "has_failed"),
            ") AS found"
        ))
        .bind_each(rounds.iter().map(|it| it.subscription))
        .bind_each(rounds.iter().map(|it| it.round))
        .bind_each(rounds.iter().map(|it| it.has_failed))
        .bind(most)
        .all(reader)
        .await
}

/// Those of the watches that still have a subscription.
pub async fn recipients(reader: &Reader, watches: &[&WatchId]) -> Result<Vec<Recipient>> {
    sql("SELECT subscription_id, id, person_id FROM watches WHERE id = $1 AND subscription_id IS NOT NULL")
        .on_postgres("SELECT subscription_id, id, person_id FROM watches WHERE id = ANY($1) AND subscription_id IS NOT NULL")
        .bind_each(watches)
        .all(reader)
        .await
}

/// It also brings the next check forward to the alarm.
pub async fn save(transaction: &Transaction, rounds: &[(&SubscriptionId, Round)]) -> Result<()> {
    sql("UPDATE subscriptions SET round = $2, result_hash = $3, alarm_at = $4, unfinished = $5, memory = $6,
             refresh_at = CASE WHEN $4 < refresh_at THEN $4 ELSE refresh_at END
         WHERE id = $1")
    .on_postgres("UPDATE subscriptions
         SET round = new.round, result_hash = new.result_hash, alarm_at = new.alarm_at, unfinished = new.unfinished,
             memory = new.memory,
             refresh_at = CASE WHEN new.alarm_at < refresh_at THEN new.alarm_at ELSE refresh_at END
         FROM unnest($1, $2, $3, $4, $5, $6) AS new (id, round, result_hash, alarm_at, unfinished, memory)
         WHERE subscriptions.id = new.id")
    .bind_each(rounds.iter().map(|(id, _)| id))
    .bind_each(rounds.iter().map(|(_, round)| round.number))
    .bind_each(rounds.iter().map(|(_, round)| round.result_hash.as_ref()))
    .bind_each(rounds.iter().map(|(_, round)| round.alarm_at))
    .bind_each(rounds.iter().map(|(_, round)| round.unfinished.as_ref().map(as_json)))
    .bind_each(rounds.iter().map(|(_, round)| round.memory.as_ref().map(as_json)))
    .execute(transaction)
    .await
}

fn as_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are texts")
}
