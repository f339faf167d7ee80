//! A host sends a notice of its own, and reads what has been sent.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use lasthop_db::Database;
use lasthop_serve::problem::{JsonBody, Problem, Segment};

use super::{
    paging::{Notices, PageQuery},
    requests::DirectNotice,
};
use crate::{
    model::{ids::NoticeId, person::PersonId},
    store::{listings, people},
    web::{replies::Notice, schemas},
};

/// Send a notice that the host has in hand
///
/// Its `deliveries` are empty if the person has no active contact. It then waits three days for one.
#[utoipa::path(
    post, path = "/v1/people/{id}/notices", operation_id = "create_notice", tag = "notices",
    params(
        ("id" = schemas::PersonId, Path),
        ("Idempotency-Key" = String, Header, min_length = 1, max_length = 255, example = "order-1-shipped",
            description = "In ASCII. The same key for the same person is the same notice."),
    ),
    request_body = DirectNotice,
    responses(
        (status = 200, description = "The notice.", body = Notice, links(
            ("get_notice" = (operation_id = "get_notice", parameters(("id" = "$response.body#/id")))),
        )),
        (status = 400, description = "The request cannot be read, or has no Idempotency-Key."),
        (status = 404, description = "There is no such person."),
        (status = 422, description = "A field is wrong, or the key was used for another notice."),
    ),
)]
pub async fn create(
    State(notices): State<crate::people::Notices>,
    database: State<Arc<Database>>,
    Segment(person): Segment<PersonId>,
    headers: HeaderMap,
    JsonBody(notice): JsonBody<DirectNotice>,
) -> Result<Json<Notice>, Problem> {
    let key =
        headers.get("idempotency-key").and_then(|key| key.to_str().ok()).ok_or_else(|| {
            let detail =
                "send an Idempotency-Key header, in ASCII, so that a repeat is not sent twice";
            Problem::new(StatusCode::BAD_REQUEST, detail)
        })?;
    let id = notices.tell(&person, key, notice.into()).await?;
    show(database, Segment(id)).await
}

/// Get a notice and its deliveries
#[utoipa::path(
    get, path = "/v1/notices/{id}", operation_id = "get_notice", tag = "notices",
    params(("id" = i64, Path, example = 1)),
    responses(
        (status = 200, description = "The notice.", body = Notice),
        (status = 404, description = "There is no such notice."),
    ),
)]
pub async fn show(
    State(database): State<Arc<Database>>,
    Segment(id): Segment<NoticeId>,
) -> Result<Json<Notice>, Problem> {
    let notice = listings::find(&database, id).await.map_err(Problem::unavailable)?;
    let notice = notice.ok_or_else(|| Problem::not_found("there is no notice with this id"))?;
    Ok(Json(notice.into()))
}

/// List a person's latest notices
#[utoipa::path(
    get, path = "/v1/people/{id}/notices", operation_id = "list_notices", tag = "notices",
    params(("id" = schemas::PersonId, Path), PageQuery),
    responses(
        (status = 200, description = "One page.", body = Notices),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn list(
    State(database): State<Arc<Database>>,
    Segment(person): Segment<PersonId>,
    page: PageQuery,
) -> Result<Json<Notices>, Problem> {
    people::require(&database, &person).await?;
    let page = listings::of_person(&database, &person, page.into()).await;
    Ok(Json(page.map_err(Problem::unavailable)?.into()))
}
