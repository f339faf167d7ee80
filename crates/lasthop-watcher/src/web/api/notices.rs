//! A host sends a notice of its own, and reads what has been sent.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use lasthop_serve::problem::{JsonBody, Problem, Segment};

use super::{
    paging::{Notices, PageQuery},
    requests::DirectNotice,
};
use crate::{
    model::{ids::NoticeId, person::PersonId, watch::Author},
    store::{listings, people},
    web::{replies::Notice, schemas},
};

/// Send a notice that the host has in hand, or a question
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
    let id = notices.tell(&person, key, Author::Host, notice.into()).await?;
    show(State(notices), Segment(id)).await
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
    State(notices): State<crate::people::Notices>,
    Segment(id): Segment<NoticeId>,
) -> Result<Json<Notice>, Problem> {
    Ok(Json(Notice::of(notices.find(id).await?, &notices)))
}

/// Cancel a direct notice that is planned, has reached nobody, or waits for its answer
#[utoipa::path(
    delete, path = "/v1/notices/{id}", operation_id = "cancel_notice", tag = "notices",
    params(("id" = i64, Path, example = 1)),
    responses(
        (status = 200, description = "The notice, which stays on record.", body = Notice),
        (status = 404, description = "There is no such notice."),
        (status = 422, description = "It has been sent or answered, or is not a direct notice."),
    ),
)]
pub async fn cancel(
    State(notices): State<crate::people::Notices>,
    Segment(id): Segment<NoticeId>,
) -> Result<Json<Notice>, Problem> {
    notices.cancel(id).await?;
    show(State(notices), Segment(id)).await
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
    State(notices): State<crate::people::Notices>,
    Segment(person): Segment<PersonId>,
    page: PageQuery,
) -> Result<Json<Notices>, Problem> {
    people::require(&notices.database, &person).await?;
    let page = listings::of_person(&notices.database, &person, page.into()).await;
    Ok(Json(Notices::of(page.map_err(Problem::unavailable)?, &notices)))
}
