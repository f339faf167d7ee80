use std::borrow::Cow;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_serve::{
    problem::{JsonBody, Problem, Segment},
    tokens::Token,
};
use lasthop_wire::events::Object;
use serde::{Deserialize, Serialize};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, OneOfBuilder, Ref, RefOr, Schema, Type},
};

use super::Shared;
use crate::{
    error::{Error, read_fields},
    notices::{self, Notice},
    people::{self, PersonId},
    schemas,
    sources::{self, Description},
    watches::{self, NewWatch, Served, Watch, Wish},
};

#[derive(Serialize, ToSchema)]
#[schema(as = WatchWithNotices)]
pub struct WithNotices {
    #[serde(flatten)]
    watch: Watch,
    notices: Vec<Notice>,
}

#[derive(Deserialize)]
pub struct Order {
    person: PersonId,
    token: Option<Token>,
    #[serde(flatten)]
    wish: Object,
}

impl ToSchema for Order {
    fn name() -> Cow<'static, str> {
        "NewWatch".into()
    }
}

/// One object, since `allOf` cannot join a part that denies unknown fields.
impl PartialSchema for Order {
    fn schema() -> RefOr<Schema> {
        let RefOr::T(Schema::Object(mut order)) = Wish::schema() else {
            unreachable!("a struct's schema is an object")
        };
        let null = ObjectBuilder::new().schema_type(Type::Null);
        let token =
            OneOfBuilder::new().item(null).item(Ref::from_schema_name(schemas::Token::name()));
        order.properties.insert("token".into(), token.into());
        order.properties.insert("person".into(), Ref::from_schema_name(PersonId::name()).into());
        order.required.push("person".into());
        RefOr::T(Schema::Object(order))
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    #[schema(value_type = schemas::Token)]
    token: Token,
}

#[derive(Serialize, ToSchema)]
pub struct Sources {
    sources: Vec<Description>,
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
pub async fn sources(State(watcher): Shared) -> Json<Sources> {
    let sources = sources::describe(watcher.sources.values().collect(), watcher.clock.now()).await;
    Json(Sources { sources })
}

/// Watch an event, a tool or a task
///
/// The same body twice is one watch. `every`, `pointer` and `until` go only with a tool. `arguments`
/// and `until` may each take 2,048 bytes as JSON. A `token` is used at the source in place of the
/// config's. A person can have 1,000 watches, unless the config says otherwise.
#[utoipa::path(
    post, path = "/v1/watches", operation_id = "create_watch", tag = "watches",
    request_body(content = Order, examples(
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
        (status = 200, description = "It is `pending` if the source has not answered in five seconds.", body = Watch, links(
            ("get_watch" = (operation_id = "get_watch", parameters(("id" = "$response.body#/id")))),
            ("replace_watch_token" = (operation_id = "replace_watch_token", parameters(("id" = "$response.body#/id")))),
            ("stop_watch" = (operation_id = "stop_watch", parameters(("id" = "$response.body#/id")))),
        )),
        (status = 422, description = "A field is wrong, the person is unknown or has too many, or the source refuses."),
    ),
)]
pub async fn create(
    State(watcher): Shared,
    JsonBody(Order { person, token, wish }): JsonBody<Order>,
) -> Result<Json<Watch>, Problem> {
    let new = NewWatch { token, ..NewWatch::of(person, read_fields::<Wish>(wish)?.into_topic()?) };
    watcher.watch(new, Served::Here).await.map(Json).map_err(|error| match error {
        Error::NoSuchPerson => Problem::invalid(format_args!("person: {error}")),
        other => other.into(),
    })
}

/// Get a watch and its notices
#[utoipa::path(
    get, path = "/v1/watches/{id}", operation_id = "get_watch", tag = "watches",
    params(("id" = String, Path, description = "The watch's id.")),
    responses(
        (status = 200, description = "The watch.", body = WithNotices),
        (status = 404, description = "There is no such watch."),
    ),
)]
pub async fn show(
    State(watcher): Shared,
    Segment(id): Segment<String>,
) -> Result<Json<WithNotices>, Problem> {
    let watch = Watch::find(&watcher.database, &id).await?;
    let notices = notices::of(&watcher.database, &watch).await.map_err(Problem::unavailable)?;
    Ok(Json(WithNotices { watch, notices }))
}

/// List a person's watches
#[utoipa::path(
    get, path = "/v1/people/{id}/watches", operation_id = "list_watches", tag = "watches",
    params(("id" = PersonId, Path)),
    responses(
        (status = 200, description = "Ended ones too. The oldest comes first.", body = Watches),
        (status = 404, description = "There is no such person."),
    ),
)]
pub async fn list(
    State(watcher): Shared,
    Segment(person): Segment<PersonId>,
) -> Result<Json<Watches>, Problem> {
    people::find(&watcher.database, person.as_str()).await?;
    let watches = watches::of_person(&watcher.database, person.as_str())
        .await
        .map_err(Problem::unavailable)?;
    Ok(Json(Watches { watches }))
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
    State(watcher): Shared,
    Segment(id): Segment<String>,
    JsonBody(NewToken { token }): JsonBody<NewToken>,
) -> Result<StatusCode, Problem> {
    watcher.replace_token(&id, &token).await?;
    Ok(StatusCode::NO_CONTENT)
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
    State(watcher): Shared,
    Segment(id): Segment<String>,
) -> Result<StatusCode, Problem> {
    watcher.stop_watch(&id).await?;
    Ok(StatusCode::NO_CONTENT)
}
