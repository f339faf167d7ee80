//! The `applications` table.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};
use permit_rules::Case;
use serde_json::json;

use crate::model::{
    application::Application,
    draft::Eligible,
    ids::{ApplicationId, ApplicationRef, ParcelId, PermitCode},
    principal::Citizen,
};

const MOST_RECENT: u32 = 20;

/// Anyone's application, by id or by reference.
pub async fn find(reader: &Reader, id: &ApplicationRef) -> Result<Option<Application>> {
    sql("SELECT * FROM applications WHERE id = $1 OR reference = $1 OR reference = $2")
        .keyed()
        .bind(id.as_str().trim())
        .bind(id.as_str().trim().to_uppercase())
        .optional(reader)
        .await
}

/// For an id that another row refers to.
pub async fn existing(reader: &Reader, id: &ApplicationId) -> Result<Application> {
    sql("SELECT * FROM applications WHERE id = $1").keyed().bind(id).one(reader).await
}

/// The citizen's applications, unfinished ones first and the newest first.
pub async fn recent(reader: &Reader, citizen: &Citizen) -> Result<Vec<Application>> {
    sql("SELECT * FROM applications WHERE citizen = $1 ORDER BY finished, number DESC LIMIT $2")
        .bind(citizen.name())
        .bind(MOST_RECENT)
        .all(reader)
        .await
}

/// Applications whose event is to come are listed by its date, then the rest, newest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    ByDate,
    UnfinishedFirst,
}

pub async fn list(
    reader: &Reader,
    citizen: &Citizen,
    order: Order,
    limit: i64,
    offset: i64,
    now: Timestamp,
) -> Result<Vec<Application>> {
    sql("SELECT * FROM (
             SELECT applications.*, (SELECT MIN(starts_at) FROM bookings
                 WHERE bookings.id = applications.id AND (ends_at > $2 OR finished = 0)) AS next_at
             FROM applications WHERE citizen = $1
         ) AS own ORDER BY finished * $3, next_at IS NULL, next_at, number DESC LIMIT $4 OFFSET $5")
    .bind(citizen.name())
    .bind(now)
    .bind(order == Order::UnfinishedFirst)
    .bind(limit)
    .bind(offset)
    .all(reader)
    .await
}

pub async fn unfinished_cases(reader: &Reader, citizen: &Citizen) -> Result<Vec<Case>> {
    let cases: Vec<Json<Case>> =
        sql("SELECT state FROM applications WHERE citizen = $1 AND finished = 0")
            .bind(citizen.name())
            .all(reader)
            .await?;
    Ok(cases.into_iter().map(|Json(case)| case).collect())
}

pub struct NewApplication<'a> {
    pub id: ApplicationId,
    pub number: i64,
    pub reference: String,
    pub code: PermitCode,
    pub citizen: &'a Citizen,
    /// The permit type's, in the town's language.
    pub title: &'a str,
    pub eligible: Eligible<'a>,
}

pub async fn insert(
    transaction: &Transaction,
    new: NewApplication<'_>,
    now: Timestamp,
) -> Result<Application> {
    let Eligible { permit, draft, parcel, case } = new.eligible;
    sql("INSERT INTO applications (id, number, reference, citizen, permit_type, permit, parcel_id,
             place, plan, statement, state, code, opened_at, finished, revision)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, 0, 1) RETURNING *")
    .bind(&new.id)
    .bind(new.number)
    .bind(new.reference)
    .bind(new.citizen.name())
    .bind(&permit.id)
    .bind(new.title)
    .bind(&parcel.parcel_id)
    .bind(parcel.name)
    .bind_json(&draft.plan)
    .bind_json(&draft.statement)
    .bind_json(&case)
    .bind(new.code)
    .bind(now)
    .one(transaction)
    .await
}

/// Fails unless the row is still at `read_revision`. It can differ only if a caller read the
/// application before locking it. `changed` comes from the `CHANGES` counter.
pub async fn update(
    transaction: &Transaction,
    application: &Application,
    read_revision: i64,
    changed: i64,
    now: Timestamp,
) -> Result<()> {
    let stored: (PermitCode, ParcelId) = sql("UPDATE applications SET state = $1, finished = $2, closed_at = $3,
             citizen = $4, statement = $5, last_form = $6, changed = $7, revision = $8, plan = $11, place = $12, amendment = $13
         WHERE id = $9 AND revision = $10 RETURNING code, parcel_id")
        .bind_json(&application.case)
        .bind(application.case.status().is_finished())
        .bind(application.closed_at(now))
        .bind(&application.citizen)
        .bind_json(&application.statement)
        .bind(&application.last_form)
        .bind(changed)
        .bind(application.revision)
        .bind(&application.id)
        .bind(read_revision)
        .bind_json(&application.plan)
        .bind(&application.place)
        .bind(application.amendment.as_ref().map(|it| json!(it).to_string()))
        .one(transaction)
        .await?;
    // Setting these two is work even if they stay the same: one has an index in random order, and
    // the other refers to a row.
    let Application { id, code, parcel_id, .. } = application;
    if (&stored.0, &stored.1) != (code, parcel_id) {
        let update = sql("UPDATE applications SET code = $1, parcel_id = $2 WHERE id = $3");
        update.bind(code).bind(parcel_id).bind(id).execute(transaction).await?;
    }
    Ok(())
}
