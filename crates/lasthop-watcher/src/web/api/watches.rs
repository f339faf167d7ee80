//! A host finds out what can be watched, and makes, reads, pauses and stops watches.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_db::Database;
use lasthop_serve::{
    problem::{JsonBody, Problem, Segment},
    tokens::Token,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{
    new_watch::WatchRequest,
    paging::{Notices, PageQuery},
};
use crate::{
    model::{error::Error, ids::WatchId, person::PersonId, watch::StoppedBy},
    store::{listings, people},
    watching::{self, Advice, Made, Served, find_watch, watches_of},
    web::{
        replies::{Source, Watch},
        schemas,
    },
};

#[derive(Serialize, ToSchema)]
#[schema(as = WatchWithNotices)]
pub struct WithNotices {
    #[serde(flatten)]
    watch: Watch,
    #[serde(flatten)]
    page: Notices,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum Created {
    Watch(Box<MadeWatch>),
    DryRun(DryRun),
}

#[derive(Serialize, ToSchema)]
pub struct MadeWatch {
    #[serde(flatten)]
    watch: Watch,
    #[serde(flatten)]
    first: FirstLook,
}

#[derive(Serialize, ToSchema)]
pub struct DryRun {
    dry_run: bool,
    /// Whether the conditions hold now.
    #[schema(required)]
    holds: Option<bool>,
    #[serde(flatten)]
    first: FirstLook,
}

#[derive(Serialize, ToSchema)]
struct FirstLook {
    /// The value now, shortened if it is long. An event has none.
    #[schema(required)]
    reading: Option<Value>,
    /// Why the person will not get what they expect, such as that they cannot be reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    #[schema(value_type = schemas::Token)]
    pub token: Token,
}

#[derive(Serialize, ToSchema)]
pub struct Sources {
    sources: Vec<Source>,
}

#[derive(Serialize, ToSchema)]
pub struct Watches {
    watches: Vec<Watch>,
}

/// List what can be watched
///
/// A source that does not answer within ten seconds has a `problem`.
#[utoipa::path(
    get, path = "/v1/sources", operation_id = "list_sources", tag = "watches",
    responses((status = 200, description = "Every source in the config.", body = Sources)),
)]
pub async fn sources(State(watches): State<watching::Watches>) -> Result<Json<Sources>, Problem> {
    let watching::Watches { sources, grants, .. } = &watches;
    let described = grants.describe(sources.iter().collect(), None, watching::Patience::Brief);
    let described = described.await.map_err(Problem::unavailable)?;
    let sources = described.into_iter().chain(sources.describe_unusable());
    Ok(Json(Sources { sources: sources.map(Source::from).collect() }))
}

/// Watch an event, a tool or a task
///
/// The same body twice is one watch. `every`, `ignore`, `key` and `until` go only with a tool.
/// `arguments`, `when` and `until` may each take 2,048 bytes as JSON. A `token` is used at the source in place of the
/// config's. A person can have 1,000 watches, unless the config says otherwise.
#[utoipa::path(
    post, path = "/v1/watches", operation_id = "create_watch", tag = "watches",
    request_body(content = WatchRequest, examples(
        ("event" = (value = json!({
            "person": "ada", "source": "office", "event": "permit.decision",
            "arguments": {"application_id": "app_sample"}
        }))),
        ("tool" = (value = json!({
            "person": "ada", "source": "shop", "tool": "check_status",
            "every": "10m", "pointer": "/decision", "until": ["APPROVED", "DENIED"]
        }))),
    )),
    responses(
        (status = 200, description = "It is `pending` if the source has not answered in five seconds.", body = Created, links(
            ("get_watch" = (operation_id = "get_watch", parameters(("id" = "$response.body#/id")))),
            ("replace_watch_token" = (operation_id = "replace_watch_token", parameters(("id" = "$response.body#/id")))),
            ("stop_watch" = (operation_id = "stop_watch", parameters(("id" = "$response.body#/id")))),
        )),
        (status = 422, description = "A field is wrong, the person is unknown or has too many, or the source refuses."),
    ),
)]
pub async fn create(
    State(watches): State<watching::Watches>,
    JsonBody(request): JsonBody<WatchRequest>,
) -> Result<Json<Created>, Problem> {
    let made = watches.create(request.try_into()?, Served::Here).await;
    let Made { watch, reading, holds, advice } = made.map_err(|error| match error {
        Error::NoSuchPerson => Problem::invalid(format_args!("person: {error}")),
        other => other.into(),
    })?;
    let first = FirstLook { reading, warning: Advice::in_words(&advice) };
    Ok(Json(match watch {
        Some(watch) => Created::Watch(Box::new(MadeWatch { watch: watch.into(), first })),
        None => Created::DryRun(DryRun { dry_run: true, holds, first }),
    }))
}

/// Get a watch and its latest notices
#[utoipa::path(
    get, path = "/v1/watches/{id}", operation_id = "get_watch", tag = "watches",
    params(("id" = String, Path, description = "The watch's id."), PageQuery),
    responses(
        (status = 200, description = "The watch.", body = WithNotices),
        (status = 404, description = "There is no such watch."),
    ),
)]
pub async fn show(
    State(notices): State<crate::people::Notices>,
    State(database): State<Arc<Database>>,
    Segment(id): Segment<WatchId>,
    page: PageQuery,
) -> Result<Json<WithNotices>, Problem> {
    let watch = find_watch(&database, &id).await?;
    let page =
        listings::of_watch(&database, &id, page.into()).await.map_err(Problem::unavailable)?;
    Ok(Json(WithNotices { watch: watch.into(), page: Notices::of(page, &notices) }))
}

/// List a person's watches
#[utoipa::path(
    get, path = "/v1/people/{id}/watches", operation_id = "list_watches", tag = "watches",
    params(("id" = schemas::PersonId, Path)),
    responses(
        (status = 200, description = "Ended ones too. The oldest comes first.", body = Watches),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn list(
    State(database): State<Arc<Database>>,
    Segment(person): Segment<PersonId>,
) -> Result<Json<Watches>, Problem> {
    people::require(&database, &person).await?;
    let watches = watches_of(&database, &person).await.map_err(Problem::unavailable)?;
    Ok(Json(Watches { watches: watches.into_iter().map(Watch::from).collect() }))
}

/// Replace the token that a watch was made with
///
/// The watch goes on from where it was.
#[utoipa::path(
    put, path = "/v1/watches/{id}/token", operation_id = "replace_watch_token", tag = "watches",
    params(("id" = String, Path, description = "The watch's id.")),
    request_body = NewToken,
    responses(
        (status = 204, description = "It is replaced."),
        (status = 404, description = "There is no such watch."),
        (status = 422, description = "The token is malformed, or the watch has ended or had none."),
    ),
)]
pub async fn replace_token(
    State(watches): State<watching::Watches>,
    Segment(id): Segment<WatchId>,
    JsonBody(NewToken { token }): JsonBody<NewToken>,
) -> Result<StatusCode, Problem> {
    watches.replace_token(&id, &token).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Pause a watch
///
/// Its person is told nothing of it until it is resumed. It keeps its baseline.
#[utoipa::path(
    post, path = "/v1/watches/{id}/pause", operation_id = "pause_watch", tag = "watches",
    params(("id" = String, Path, description = "The watch's id.")),
    responses(
        (status = 200, description = "It is paused.", body = Watch),
        (status = 404, description = "There is no such watch."),
        (status = 422, description = "The watch has ended."),
    ),
)]
pub async fn pause(
    State(watches): State<watching::Watches>,
    Segment(id): Segment<WatchId>,
) -> Result<Json<Watch>, Problem> {
    Ok(Json(watches.pause(&id).await?.into()))
}

/// Resume a paused watch
///
/// Its person is told what has happened meanwhile.
#[utoipa::path(
    post, path = "/v1/watches/{id}/resume", operation_id = "resume_watch", tag = "watches",
    params(("id" = String, Path, description = "The watch's id.")),
    responses(
        (status = 200, description = "It is no longer paused.", body = Watch),
        (status = 404, description = "There is no such watch."),
        (status = 422, description = "The watch has been stopped."),
    ),
)]
pub async fn resume(
    State(watches): State<watching::Watches>,
    Segment(id): Segment<WatchId>,
) -> Result<Json<Watch>, Problem> {
    Ok(Json(watches.unpause(&id, Served::Here).await?.into()))
}

/// Stop a watch
///
/// What is queued for it is cancelled. It can still be read, as `done`.
#[utoipa::path(
    delete, path = "/v1/watches/{id}", operation_id = "stop_watch", tag = "watches",
    params(("id" = String, Path, description = "The watch's id.")),
    responses(
        (status = 204, description = "It is stopped."),
        (status = 404, description = "There is no such watch."),
    ),
)]
pub async fn stop(
    State(watches): State<watching::Watches>,
    Segment(id): Segment<WatchId>,
) -> Result<StatusCode, Problem> {
    watches.stop(&id, StoppedBy::Program).await?;
    Ok(StatusCode::NO_CONTENT)
}
