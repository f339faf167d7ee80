//! The durable record of events. A cursor is a position in it.

use std::time::Duration;

use jiff::Timestamp;
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use lasthop_wire::events::{Occurrence, PollParams, PollResult};

use super::{EventsError, Interest, NAME, webhooks};
use crate::{Office, office::Counter, principals::Principal, reports::Report};

pub const POSITIONS: Counter = Counter("events");
const LARGEST_PAGE: u32 = 100;
const NEXT_POLL_MS: u64 = 30_000;

/// Adds the event, and a webhook for each subscriber, to the transaction that made the change.
pub async fn publish(
    transaction: &Transaction,
    report: &Report,
    now: Timestamp,
) -> lasthop_db::Result<()> {
    let (position, event) = (POSITIONS.next(transaction).await?, random_id("evt"));
    tracing::info!(event, reference = report.reference, status = %report.status, "raised");
    sql("INSERT INTO events (position, id, application_id, at, data) VALUES ($1, $2, $3, $4, $5)")
        .bind(position)
        .bind(&event)
        .bind(&report.application_id)
        .bind(now)
        .bind_json(report)
        .run(transaction)
        .await?;
    let subscribers =
        sql("SELECT id, origin FROM subscriptions WHERE application_id = $1 AND expires_at > $2")
            .bind(&report.application_id)
            .bind(now)
            .all(transaction, |row| Ok((row.get::<String>("id")?, row.get::<String>("origin")?)))
            .await?;
    for (subscription_id, origin) in subscribers {
        webhooks::add(transaction, &subscription_id, &origin, position, now).await?;
    }
    Ok(())
}

pub(super) fn read_occurrence(row: &Row) -> lasthop_db::Result<Occurrence> {
    Ok(Occurrence {
        event_id: row.get("id")?,
        name: NAME.to_owned(),
        timestamp: row.get::<Timestamp>("at")?.to_string(),
        data: row.json("data")?,
        cursor: None,
    })
}

/// The part of the feed that a reader has yet to see: after `after`, up to and including `head`.
pub(super) struct Unseen {
    pub after: i64,
    pub head: i64,
    pub truncated: bool,
}

impl Unseen {
    pub async fn find(
        reader: &Reader,
        interest: &Interest,
        cursor: Option<&str>,
        max_age_ms: Option<u64>,
        now: Timestamp,
    ) -> Result<Self, EventsError> {
        let head = POSITIONS.latest(reader).await?;
        let latest_until = async |time| {
            sql("SELECT MAX(position) AS position FROM events WHERE application_id = $1 AND position <= $2 AND at <= $3")
                .bind(&interest.application_id)
                .bind(head)
                .bind(time)
                .one(reader, |row| row.optional::<i64>("position"))
                .await
        };
        let Some(cursor) = cursor else {
            let current =
                if interest.include_current { latest_until(Timestamp::MAX).await? } else { None };
            return Ok(Self {
                after: current.map_or(head, |position| position - 1),
                head,
                truncated: false,
            });
        };

        let given =
            cursor.parse().ok().filter(|&position: &i64| position >= 0).ok_or_else(|| {
                EventsError::Invalid(
                    "cursor: pass one that this server gave you, or null to start from now".into(),
                )
            })?;
        let too_old =
            match max_age_ms.and_then(|age| now.checked_sub(Duration::from_millis(age)).ok()) {
                Some(floor) => latest_until(floor).await?,
                None => None,
            };
        // A cursor past the head was handed out by a database that was rolled back unannounced.
        let after = given.min(head).max(too_old.unwrap_or(0));
        Ok(Self { after, head, truncated: after != given })
    }

    pub async fn events(
        &self,
        reader: &Reader,
        interest: &Interest,
        limit: u32,
    ) -> lasthop_db::Result<Vec<(i64, Occurrence)>> {
        sql("SELECT * FROM events WHERE application_id = $1 AND position > $2 AND position <= $3
             ORDER BY position LIMIT $4")
        .bind(&interest.application_id)
        .bind(self.after)
        .bind(self.head)
        .bind(limit)
        .all(reader, |row| Ok((row.get("position")?, read_occurrence(row)?)))
        .await
    }
}

impl Office {
    pub(crate) async fn poll(
        &self,
        caller: &Principal,
        poll: PollParams,
    ) -> Result<PollResult, EventsError> {
        let database = &self.database;
        let interest = Interest::authorize(database, caller, &poll.name, &poll.arguments).await?;
        let unseen = Unseen::find(
            database,
            &interest,
            poll.cursor.as_deref(),
            poll.max_age_ms,
            self.clock.now(),
        )
        .await?;

        let page = poll.max_events.unwrap_or(LARGEST_PAGE).clamp(1, LARGEST_PAGE);
        let mut events = unseen.events(database, &interest, page + 1).await?;
        let first_left_out = events.split_off(events.len().min(page as usize)).pop();
        Ok(PollResult {
            events: events.into_iter().map(|(_, event)| event).collect(),
            has_more: first_left_out.is_some(),
            cursor: Some(
                first_left_out.map_or(unseen.head, |(position, _)| position - 1).to_string(),
            ),
            truncated: unseen.truncated,
            next_poll_ms: Some(NEXT_POLL_MS),
        })
    }
}
