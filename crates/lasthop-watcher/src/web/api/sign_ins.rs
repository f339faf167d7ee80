//! A host has a person sign in to a source, or gives their token for it.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_db::Database;
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use serde::Serialize;
use utoipa::ToSchema;

use super::watches::NewToken;
use crate::{
    model::person::PersonId,
    people::Links,
    store::people,
    watching::{SignIns, Sources},
    web::schemas,
};

#[derive(Serialize, ToSchema)]
pub struct LoginLink {
    #[schema(format = "uri")]
    url: String,
}

/// Make a link at which the person signs in to a source by OAuth
///
/// Open it in the person's own browser: whoever has it can choose the account. It lasts for 15 minutes,
/// or until they have signed in. A model gets a link that is safe to pass on from the tools at `/mcp`.
#[utoipa::path(
    post, path = "/v1/people/{id}/sources/{source}/login", operation_id = "create_login_link", tag = "people",
    params(("id" = schemas::PersonId, Path), ("source" = String, Path, description = "The source's name.")),
    responses(
        (status = 200, description = "The link.", body = LoginLink),
        (status = 404, description = "There is no such person."),
        (status = 422, description = "There is no such source, or it is a command."),
    ),
)]
pub async fn login_link(
    State(database): State<Arc<Database>>,
    State(sources): State<Sources>,
    State(links): State<Links>,
    Segment((id, source)): Segment<(PersonId, String)>,
) -> Result<Json<LoginLink>, Problem> {
    let person = people::require(&database, &id).await?;
    Ok(Json(LoginLink { url: links.login_url(&person, sources.named(&source)?, true)? }))
}

/// Give the token for all of a person's watches at a source
///
/// It takes the place of their sign-in, and of the config's credential. The watches go on from where they were.
#[utoipa::path(
    put, path = "/v1/people/{id}/sources/{source}/token", operation_id = "put_source_token", tag = "people",
    params(("id" = schemas::PersonId, Path), ("source" = String, Path, description = "The source's name.")),
    request_body = NewToken,
    responses(
        (status = 204, description = "It is stored."),
        (status = 404, description = "There is no such person."),
        (status = 422, description = "The token is malformed, there is no such source, or it is a command."),
    ),
)]
pub async fn put_token(
    State(sign_ins): State<SignIns>,
    Segment((id, source)): Segment<(PersonId, String)>,
    JsonBody(NewToken { token }): JsonBody<NewToken>,
) -> Result<StatusCode, Problem> {
    sign_ins.sign_in_by_token(&id, &source, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sign a person out of a source
///
/// Their token is deleted, and a grant is revoked. Their watches there wait for the next sign-in.
#[utoipa::path(
    delete, path = "/v1/people/{id}/sources/{source}/token", operation_id = "delete_source_token", tag = "people",
    params(("id" = schemas::PersonId, Path), ("source" = String, Path, description = "The source's name.")),
    responses(
        (status = 204, description = "They are signed out, or never were signed in."),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn sign_out(
    State(sign_ins): State<SignIns>,
    Segment((id, source)): Segment<(PersonId, String)>,
) -> Result<StatusCode, Problem> {
    sign_ins.sign_out(&id, &source).await?;
    Ok(StatusCode::NO_CONTENT)
}
