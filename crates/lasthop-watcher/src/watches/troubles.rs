//! Silence must never look like "no news": a person is told, once, when their watch does not work.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Result, Transaction, sql};
use lasthop_serve::tokens::sha256_hex;
use serde_json::json;

use super::{Watch, WatchState};
use crate::{
    client::{Blame, SourceError},
    notices::{Kind, NoticeRef},
    people,
    watcher::Watcher,
    ways::Way,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const OUTAGE_IS_TOLD_AFTER: SignedDuration = SignedDuration::from_hours(2 * 24);
/// A refusal may be the operator's slip. The more people it would alarm, the longer they get to
/// mend it: this much for each subscription at the source, up to an hour.
const GRACE_EACH: SignedDuration = SignedDuration::from_secs(10);
const MOST_COUNTED: u32 = 360;
const GIVEN_UP_AFTER: SignedDuration = SignedDuration::from_hours(90 * 24);

/// A check that has failed.
pub struct Trouble<'a> {
    pub source: &'a str,
    pub error: &'a SourceError,
    /// With this one.
    pub failures: u32,
}

impl Trouble<'_> {
    /// `None` for an outage.
    async fn grace(&self, reader: &Reader) -> Result<Option<SignedDuration>> {
        if self.error.blame() == Blame::Outage {
            return Ok(None);
        }
        sql("SELECT COUNT(*) AS counted FROM (SELECT id FROM subscriptions WHERE source = $1 LIMIT $2) AS first")
            .bind(self.source)
            .bind(MOST_COUNTED)
            .optional(reader, |row| Ok(GRACE_EACH * row.get::<u32>("counted")? as i32))
            .await
    }

    /// Time alone proves nothing: the watcher may have slept through it.
    fn is_lasting(&self) -> bool {
        self.failures >= if self.error.blame() == Blame::Outage { 10 } else { 3 }
    }
}

impl Watch {
    /// Whether its last check failed.
    pub fn is_failing(&self) -> bool {
        self.failing_since.is_some()
    }

    fn is_warned(&self) -> bool {
        self.is_failing() && self.warned_at >= self.failing_since
    }
}

impl Watcher {
    /// A failed watch keeps its subscription and recovers by itself. Gives the next alarm.
    pub async fn note_trouble(
        &self,
        transaction: &Transaction,
        watches: &[Watch],
        trouble: Trouble<'_>,
        now: Timestamp,
    ) -> Result<Option<Timestamp>> {
        let (grace, mut alarms) = (trouble.grace(transaction).await?, Vec::new());
        let is_refusal = trouble.error.blame() == Blame::Watch;
        for watch in watches {
            let failing_since = watch.failing_since.unwrap_or(now);
            let refused_since = grace.map(|_| watch.refused_since.unwrap_or(now));
            let for_refusal =
                refused_since.zip(grace).map_or(Timestamp::MAX, |(since, grace)| since + grace);
            // A source that comes and goes gets one warning a day.
            let soonest = watch.warned_at.map_or(failing_since, |at| at + DAY);
            let alarm_at = for_refusal.min(failing_since + OUTAGE_IS_TOLD_AFTER).max(soonest);
            let warns = !watch.is_warned() && alarm_at <= now && trouble.is_lasting();
            if warns {
                let cause = if is_refusal { "refused" } else { "unreachable" };
                self.warn(transaction, watch, Kind::Trouble, cause, failing_since.as_second())
                    .await?;
            }
            let is_hopeless = watch.is_warned() && watch.warned_at <= Some(now - GIVEN_UP_AFTER);
            if is_hopeless {
                self.check_now(transaction, watch).await?;
            }
            let state = if is_refusal || warns { WatchState::Failed } else { watch.state };
            sql("UPDATE watches SET state = $1, reason = $2, failing_since = $3, refused_since = $4, warned_at = $5,
                     subscription_id = $6
                 WHERE id = $7")
                .bind(state.to_string())
                .bind(trouble.error.to_string())
                .bind(failing_since)
                .bind(refused_since)
                .bind(if warns { Some(now) } else { watch.warned_at })
                .bind(watch.subscription_id.as_ref().filter(|_| !is_hopeless))
                .bind(&watch.id)
                .run(transaction)
                .await?;
            alarms.extend(Some(alarm_at).filter(|&at| at > now && !watch.is_warned()));
        }
        Ok(alarms.into_iter().min())
    }

    /// `setback` says why it is not watched in a better way.
    pub async fn note_health(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        way: Way,
        setback: Option<&str>,
    ) -> Result<()> {
        if (watch.state, watch.way, watch.reason.as_deref(), watch.failing_since)
            == (WatchState::Active, Some(way), setback, None)
        {
            return Ok(());
        }
        if watch.is_warned() {
            sql("UPDATE deliveries SET state = 'cancelled', reason = 'the watch works again'
                 WHERE state = 'queued' AND notice_id IN (SELECT id FROM notices WHERE watch_id = $1 AND kind = 'trouble')")
                .bind(&watch.id)
                .run(transaction)
                .await?;
        }
        sql("UPDATE watches SET state = 'active', way = $1, reason = $2, failing_since = NULL, refused_since = NULL
             WHERE id = $3")
            .bind(way.to_string())
            .bind(setback)
            .bind(&watch.id)
            .run(transaction)
            .await
            .map(drop)
    }

    pub(super) async fn warn(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        kind: Kind,
        cause: &str,
        occasion: i64,
    ) -> Result<()> {
        let subject = super::subject_of(transaction, watch).await?;
        let Some(person) = people::known_as(transaction, &watch.person).await? else {
            return Ok(());
        };
        let source = self.sources.get(watch.topic.source.as_str());
        let name = self.name_watch(watch, &subject, &person, person.locale.as_deref());
        let url = source.and_then(|source| source.profile.link_in(&subject));
        let key = format!("{}-{kind}-{occasion}", watch.id);
        let new = sql("INSERT INTO notices (kind, person_id, watch_id, event_id, event_hash, digest, data, created_at)
             VALUES ($1, $2, $3, $4, $4, $5, $6, $7)
             ON CONFLICT (watch_id, event_hash) DO NOTHING RETURNING id, person_id, watch_id, digest")
            .bind(kind.to_string())
            .bind(&watch.person)
            .bind(&watch.id)
            .bind(&key)
            .bind(sha256_hex(&key))
            .bind_json(&json!({"cause": cause, "watch": name, "url": url}))
            .bind(self.clock.now())
            .optional(transaction, NoticeRef::read)
            .await?;
        match new {
            Some(notice) => self.queue_for_person(transaction, &notice, None).await.map(drop),
            None => Ok(()),
        }
    }
}
