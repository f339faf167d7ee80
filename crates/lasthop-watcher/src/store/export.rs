//! What only a person's download reads.

use lasthop_db::{Json, Reader, Result, sql};
use serde_json::Value;

use crate::model::{ids::NoticeId, person::PersonId};

pub async fn notice_contents(reader: &Reader, person: &PersonId) -> Result<Vec<(NoticeId, Value)>> {
    let query = sql("SELECT id, data FROM notices WHERE person_id = $1 ORDER BY id");
    let rows: Vec<(NoticeId, Json<Value>)> = query.bind(person).all(reader).await?;
    Ok(rows.into_iter().map(|(id, Json(data))| (id, data)).collect())
}
