//! What a permit is made from. The permit itself is not stored.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, sql};

use crate::model::{application::Application, history::Change, ids::PermitCode};

/// By the code that is printed on its permit.
pub async fn application(reader: &Reader, code: &PermitCode) -> Result<Option<Application>> {
    sql("SELECT * FROM applications WHERE code = $1").bind(code).optional(reader).await
}

/// The changes up to the application's revision, the newest first.
pub async fn changes(
    reader: &Reader,
    application: &Application,
) -> Result<Vec<(Timestamp, Change)>> {
    let changes: Vec<(Timestamp, Json<Change>)> =
        sql("SELECT at, change FROM history WHERE application_id = $1 AND revision <= $2 ORDER BY revision DESC")
            .bind(&application.id)
            .bind(application.revision)
            .all(reader)
            .await?;
    Ok(changes.into_iter().map(|(at, Json(change))| (at, change)).collect())
}
