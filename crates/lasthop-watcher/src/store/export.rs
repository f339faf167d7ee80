//! What only a person's download reads.

use lasthop_db::{Json, Reader, Result, sql};
use serde_json::Value;

use crate::model::{
    ids::{NoticeId, WatchId},
    person::PersonId,
};

pub async fn notice_contents(reader: &Reader, person: &PersonId) -> Result<Vec<(NoticeId, Value)>> {
    let query = sql("SELECT id, data FROM notices WHERE person_id = $1 ORDER BY id");
    Ok(parsed(query.bind(person).all(reader).await?))
}

/// Of the notices that have any.
pub async fn notice_details(reader: &Reader, person: &PersonId) -> Result<Vec<(NoticeId, Value)>> {
    let query = sql(
        "SELECT id, details FROM notices WHERE person_id = $1 AND details IS NOT NULL ORDER BY id",
    );
    Ok(parsed(query.bind(person).all(reader).await?))
}

pub async fn held_news(reader: &Reader, person: &PersonId) -> Result<Vec<(WatchId, Value)>> {
    let query =
        sql("SELECT id, news FROM watches JOIN held_news ON watch_id = id WHERE person_id = $1");
    Ok(parsed(query.bind(person).all(reader).await?))
}

fn parsed<Id>(rows: Vec<(Id, Json<Value>)>) -> Vec<(Id, Value)> {
    rows.into_iter().map(|(id, Json(value))| (id, value)).collect()
}
