//! All that is stored under one citizen's name, for an export or an erasure.

use jiff::Timestamp;
use lasthop_db::{Json, Reader, Result, Transaction, sql};
use serde_json::Value;

use crate::model::{application::Application, ids::ApplicationId, principal::Citizen};

/// Each takes the name.
const REMOVALS: &[&str] = &[
    "DELETE FROM sessions WHERE name = $1 AND role = 'citizen'",
    "DELETE FROM tokens WHERE name = $1 AND role = 'citizen'",
    "DELETE FROM drafts WHERE citizen = $1",
    "DELETE FROM interviews WHERE citizen = $1",
    "DELETE FROM citizen_languages WHERE citizen = $1",
];

/// Apart from an account.
pub async fn has_anything(reader: &Reader, citizen: &Citizen) -> Result<bool> {
    sql("SELECT citizen FROM applications WHERE citizen = $1
         UNION ALL SELECT citizen FROM drafts WHERE citizen = $1
         UNION ALL SELECT citizen FROM interviews WHERE citizen = $1
         UNION ALL SELECT citizen FROM citizen_languages WHERE citizen = $1
         UNION ALL SELECT name FROM sessions WHERE name = $1 AND role = 'citizen'
         UNION ALL SELECT name FROM tokens WHERE name = $1 AND role = 'citizen' LIMIT 1")
    .bind(citizen.name())
    .exists(reader)
    .await
}

/// The oldest come first.
pub async fn applications(reader: &Reader, citizen: &Citizen) -> Result<Vec<Application>> {
    let query = sql("SELECT * FROM applications WHERE citizen = $1 ORDER BY number");
    query.bind(citizen.name()).all(reader).await
}

/// When each of their tokens was made.
pub async fn tokens(reader: &Reader, citizen: &Citizen) -> Result<Vec<Timestamp>> {
    let query =
        sql("SELECT created_at FROM tokens WHERE name = $1 AND role = 'citizen' ORDER BY 1");
    query.bind(citizen.name()).all(reader).await
}

/// The URLs to which their own assistants have webhooks sent.
pub async fn callbacks(reader: &Reader, citizen: &Citizen) -> Result<Vec<String>> {
    let query = sql("SELECT DISTINCT url FROM subscriptions WHERE principal = $1 ORDER BY url");
    query.bind(citizen.principal().to_string()).all(reader).await
}

/// What subscribers were told of the application.
pub async fn events(reader: &Reader, id: &ApplicationId) -> Result<Vec<Value>> {
    let query = sql("SELECT data FROM events WHERE application_id = $1 ORDER BY position").bind(id);
    Ok(query.all(reader).await?.into_iter().map(|Json(data)| data).collect())
}

/// All but their applications and their account.
pub async fn remove(transaction: &Transaction, citizen: &Citizen) -> Result<()> {
    for removal in REMOVALS {
        sql(removal).bind(citizen.name()).execute(transaction).await?;
    }
    Ok(())
}
