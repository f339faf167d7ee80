//! The `applications` table.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};
use permit_rules::Case;

use crate::model::{
    application::Application,
    draft::Eligible,
    ids::{ApplicationId, ApplicationRef, PermitCode},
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
    sql("SELECT applications.* FROM applications
         LEFT JOIN bookings ON application_id = applications.id AND (ends_at > $2 OR finished = 0)
         WHERE citizen = $1 ORDER BY finished * $3, starts_at IS NULL, starts_at, number DESC LIMIT $4 OFFSET $5")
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
    let code: PermitCode = sql("UPDATE applications SET state = $1, finished = $2, closed_at = $3, citizen = $4, statement = $5,
             last_form = $6, changed = $7, revision = $8 WHERE id = $9 AND revision = $10 RETURNING code")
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
        .one(transaction)
        .await?;
    // SQLite rewrites the index of each column that is set, and this one's order is random.
    if code != application.code {
        let update = sql("UPDATE applications SET code = $1 WHERE id = $2");
        update.bind(&application.code).bind(&application.id).execute(transaction).await?;
    }
    Ok(())
}
