//! What checks find out about watches: their health, and their latest readings.

use lasthop_db::{Result, Transaction, sql};

use crate::model::{
    ids::WatchId,
    reading::Reading,
    trouble::Verdict,
    watch::{Watch, Way},
};

pub struct Working<'a> {
    pub watch: &'a Watch,
    pub round: i64,
    pub way: Way,
    /// Why no better way is in use.
    pub remark: Option<&'a str>,
}

pub struct Failing<'a> {
    pub watch: &'a Watch,
    pub round: i64,
    pub verdict: Verdict,
    pub reason: &'a str,
}

pub async fn set_active(transaction: &Transaction, all: &[Working<'_>]) -> Result<()> {
    macro_rules! with {
        ($rest:literal) => {
            concat!(
                "UPDATE watches SET state = CASE WHEN state = 'paused' THEN state ELSE 'active' END,
                     failing_since = NULL, refused_since = NULL,
                     accepted_after = CASE WHEN watches.way IS NOT NULL THEN accepted_after ELSE (
                         SELECT COALESCE(MAX(fan_outs.id), 0) FROM fan_outs
                         WHERE fan_outs.subscription_id = watches.subscription_id
                     ) END, ",
                $rest
            )
        };
    }
    sql(with!("round = $2, way = $3, reason = $4 WHERE id = $1"))
        .on_postgres(with!(
            "round = new.round, way = new.way, reason = new.reason
            FROM unnest($1, $2, $3, $4) AS new (id, round, way, reason) WHERE watches.id = new.id"
        ))
        .bind_each(all.iter().map(|it| &it.watch.id))
        .bind_each(all.iter().map(|it| it.round))
        .bind_each(all.iter().map(|it| it.way))
        .bind_each(all.iter().map(|it| it.remark))
        .execute(transaction)
        .await
}

pub async fn set_failing(transaction: &Transaction, all: &[Failing<'_>]) -> Result<()> {
    sql("UPDATE watches SET round = $2, state = $3, reason = $4, failing_since = $5, refused_since = $6,
             warned_at = $7, subscription_id = $8
         WHERE id = $1")
    .on_postgres("UPDATE watches SET round = new.round, state = new.state, reason = new.reason,
             failing_since = new.failing_since, refused_since = new.refused_since, warned_at = new.warned_at,
             subscription_id = new.subscription_id
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8)
             AS new (id, round, state, reason, failing_since, refused_since, warned_at, subscription_id)
         WHERE watches.id = new.id")
    .bind_each(all.iter().map(|it| &it.watch.id))
    .bind_each(all.iter().map(|it| it.round))
    .bind_each(all.iter().map(|it| it.verdict.state))
    .bind_each(all.iter().map(|it| it.reason))
    .bind_each(all.iter().map(|it| it.verdict.failing_since))
    .bind_each(all.iter().map(|it| it.verdict.refused_since))
    .bind_each(all.iter().map(|it| it.verdict.warned_at))
    .bind_each(all.iter().map(|it| it.watch.subscription_id.as_ref().filter(|_| !it.verdict.is_given_up)))
    .execute(transaction)
    .await
}

/// Takes each watch's new reading, and gives the number of its change.
pub async fn set_readings(
    transaction: &Transaction,
    readings: &[(&WatchId, &Reading)],
) -> Result<Vec<(WatchId, i64)>> {
    sql("UPDATE watches SET reading = $2, last_value = $3, holds = $4, changes = changes + 1
         WHERE id = $1 RETURNING id, changes")
        .on_postgres("UPDATE watches
            SET reading = new.reading, last_value = new.last_value, holds = new.holds, changes = changes + 1
            FROM unnest($1, $2, $3, $4) AS new (id, reading, last_value, holds)
            WHERE watches.id = new.id RETURNING watches.id, changes")
        .bind_each(readings.iter().map(|(id, _)| id))
        .bind_each(readings.iter().map(|(_, reading)| &reading.fingerprint))
        .bind_each(readings.iter().map(|(_, reading)| &reading.brief))
        .bind_each(readings.iter().map(|(_, reading)| reading.holds()))
        .all(transaction)
        .await
}
