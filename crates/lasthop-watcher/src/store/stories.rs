//! The searches behind `lasthop why`. `about` is what the operator typed: the id of a watch or an
//! event, or a value in either.

use lasthop_db::{Reader, Result, sql};
use serde_json::json;

use super::selections::containing;
use crate::model::{
    delivery::DeliveryState,
    ids::{AddressHash, NoticeId, WatchId},
    paging::Paging,
    person::PersonId,
    story::StoredNotice,
};

/// The person with this id, and those who have or had this address.
pub async fn people_known_as(
    reader: &Reader,
    id: &str,
    address: Option<&AddressHash>,
    most: u32,
) -> Result<Vec<PersonId>> {
    sql("SELECT id FROM people WHERE id = $1 AND is_erased = 0
             UNION SELECT person_id FROM contacts WHERE identity = $2
             UNION SELECT person_id FROM contacts WHERE former_identity = $2 ORDER BY 1 LIMIT $3")
    .bind(id)
    .bind(address)
    .bind(most)
    .all(reader)
    .await
}

pub async fn people_concerned(reader: &Reader, about: &str, most: u32) -> Result<Vec<PersonId>> {
    sql("SELECT person_id FROM watches
                     WHERE id = $1 OR LOWER(arguments || about) LIKE LOWER($2) ESCAPE '!'
                 UNION SELECT person_id FROM notices WHERE event_id = $1 OR LOWER(data) LIKE LOWER($2) ESCAPE '!'
                 ORDER BY 1 LIMIT $3")
        .bind(about)
        .bind(as_a_value(about))
        .bind(most)
        .all(reader)
        .await
}

pub async fn watches(
    reader: &Reader,
    person: &PersonId,
    about: Option<&str>,
) -> Result<Vec<WatchId>> {
    sql("SELECT id FROM watches WHERE person_id = $1
                 AND ($2 IS NULL OR id = $2 OR LOWER(arguments || about) LIKE LOWER($3) ESCAPE '!')")
        .bind(person)
        .bind(about)
        .bind(about.map(as_a_value))
        .all(reader)
        .await
}

/// The newest first.
pub async fn notices(
    reader: &Reader,
    person: &PersonId,
    about: Option<&str>,
    paging: Paging,
) -> Result<Vec<StoredNotice>> {
    sql("SELECT notices.id, event_id, notices.created_at, seen_at, watch_id, kind, source, target, value, data, details
             FROM notices LEFT JOIN watches ON watches.id = watch_id
             WHERE notices.person_id = $1 AND notices.id < $4 AND ($2 IS NULL OR watch_id = $2 OR event_id = $2
                 OR LOWER(data || COALESCE(arguments, '')) LIKE LOWER($3) ESCAPE '!')
             ORDER BY notices.id DESC LIMIT $5")
        .bind(person)
        .bind(about)
        .bind(about.map(as_a_value))
        .bind(paging.before)
        .bind(paging.rows_to_read())
        .all(reader)
        .await
}

/// The state and the reason, for a notice that has one delivery.
pub async fn delivery_of(
    reader: &Reader,
    notice: Option<NoticeId>,
) -> Result<Option<(DeliveryState, Option<String>)>> {
    sql("SELECT state, reason FROM deliveries WHERE notice_id = $1")
        .bind(notice)
        .optional(reader)
        .await
}

/// A whole JSON string, so that `RIV-1` does not find `RIV-12`.
fn as_a_value(text: &str) -> String {
    containing(&json!(text).to_string())
}
