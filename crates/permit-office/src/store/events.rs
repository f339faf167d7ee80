//! The feed: every event that the office has raised, in commit order.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use serde::Deserialize;

use super::counters::POSITIONS;
use crate::model::{
    cursor::{Position, Unseen},
    event::{Event, EventId},
    ids::ApplicationId,
    report::Report,
};

/// Stores the event at the next position.
pub async fn add(
    transaction: &Transaction,
    id: &EventId,
    report: &Report,
    now: Timestamp,
) -> Result<Position> {
    let position = Position(POSITIONS.next(transaction).await?);
    sql("INSERT INTO events (position, id, application_id, at, data) VALUES ($1, $2, $3, $4, $5)")
        .bind(position)
        .bind(id)
        .bind(&report.application_id)
        .bind(now)
        .bind_json(report)
        .execute(transaction)
        .await?;
    Ok(position)
}

/// The latest position that has been handed out, to any application.
pub async fn head(reader: &Reader) -> Result<Position> {
    POSITIONS.latest(reader).await.map(Position)
}

/// The application's latest event that is neither past `head` nor later than `time`.
pub async fn latest_until(
    reader: &Reader,
    application: &ApplicationId,
    head: Position,
    time: Timestamp,
) -> Result<Option<Position>> {
    sql("SELECT MAX(position) AS position FROM events WHERE application_id = $1 AND position <= $2 AND at <= $3")
        .bind(application)
        .bind(head)
        .bind(time)
        .one(reader)
        .await
}

pub async fn unseen(
    reader: &Reader,
    application: &ApplicationId,
    unseen: Unseen,
    limit: u32,
) -> Result<Vec<Event>> {
    sql("SELECT * FROM events WHERE application_id = $1 AND position > $2 AND position <= $3
             ORDER BY position LIMIT $4")
    .bind(application)
    .bind(unseen.after)
    .bind(unseen.head)
    .bind(limit)
    .all(reader)
    .await
}

/// The one field of an event's data that a receipt needs.
#[derive(Deserialize)]
pub struct Revision {
    pub revision: i64,
}

/// What an event is about.
#[derive(FromRow)]
pub struct EventSubject {
    pub position: Position,
    pub application_id: ApplicationId,
    #[row(json)]
    pub data: Revision,
}

pub async fn subject_of(reader: &Reader, event: &EventId) -> Result<Option<EventSubject>> {
    sql("SELECT position, application_id, data FROM events WHERE id = $1")
        .bind(event)
        .optional(reader)
        .await
}

#[derive(FromRow)]
pub struct LatestEvent {
    pub id: EventId,
    #[row(json)]
    pub data: Revision,
}

pub async fn latest(reader: &Reader, application: &ApplicationId) -> Result<Option<LatestEvent>> {
    sql("SELECT id, data FROM events WHERE application_id = $1 ORDER BY position DESC LIMIT 1")
        .bind(application)
        .optional(reader)
        .await
}
