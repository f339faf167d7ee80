//! Puts `/openapi.json` together from what the handlers say of themselves.

use std::sync::OnceLock;

use axum::{Json, extract::State};
use lasthop_serve::public_url::PublicUrl;
use utoipa::{
    OpenApi as _,
    openapi::{
        OpenApi, RefOr, Required, Server,
        path::{Operation, PathItem},
        security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{probes, refusals, table};
use crate::web::{schemas::Problem, state::Web};

const SCHEME: &str = "key";

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "Lasthop",
        description = "Follows events, tools and tasks at MCP servers, and tells people by email, on their phone or through a program.\n\n\
            Every call is safe to repeat. A body is at most 256 KiB. A limit on the length of a text counts \
            its bytes in UTF-8. Answers may gain fields.",
    ),
    tags(
        (name = "people", description = "Who is told, and at which addresses."),
        (name = "watches", description = "What they are told about."),
        (name = "notices", description = "What they have been told, and whether it arrived."),
        (name = "push", description = "For browsers."),
        (name = "hooks", description = "For sources."),
        (name = "service", description = "For operators."),
    ),
    components(schemas(Problem)),
)]
struct Frame;

pub fn route() -> OpenApiRouter<Web> {
    OpenApiRouter::default().routes(routes!(show))
}

/// Get this document
#[utoipa::path(
    get, path = "/openapi.json", operation_id = "get_openapi", tag = "service",
    responses((status = 200, description = "OpenAPI 3.1.", body = Object)),
)]
async fn show(State(public_url): State<PublicUrl>) -> Json<OpenApi> {
    // Most watchers are never asked for the document, and so never build it.
    static DOCUMENT: OnceLock<OpenApi> = OnceLock::new();
    let mut document = DOCUMENT.get_or_init(assemble).clone();
    document.servers = Some(vec![Server::new(public_url.join(""))]);
    Json(document)
}

fn assemble() -> OpenApi {
    let mut keyed = table::with_a_key().into_openapi().merge_from(probes::with_a_key());
    for operation in operations(&mut keyed) {
        operation.security = Some(vec![SecurityRequirement::new(SCHEME, [""; 0])]);
    }
    let open = table::without_a_key().merge(route()).into_openapi();
    let mut document = Frame::openapi().merge_from(keyed).merge_from(open);
    operations(&mut document).for_each(refusals::add_those_of_extractors);
    document.merge(probes::without_a_key());
    operations(&mut document).for_each(refusals::add_bodies);
    operations(&mut document).for_each(allow_empty_body);
    // The macro copies the crate's, which is not that of the service.
    document.info.license = None;

    let bearer = HttpBuilder::new()
        .scheme(HttpAuthScheme::Bearer)
        .description(Some("From `lasthop key create NAME`. It can act for every person."));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(SCHEME, SecurityScheme::Http(bearer.build()));
    document
}

/// No body reads as `{}`, which is enough there. The macro can say so only by allowing `null` too.
fn allow_empty_body(operation: &mut Operation) {
    if operation.operation_id.as_deref() == Some("put_person")
        && let Some(RefOr::T(body)) = &mut operation.request_body
    {
        body.required = Some(Required::False);
    }
}

fn operations(document: &mut OpenApi) -> impl Iterator<Item = &mut Operation> {
    let items = document.paths.paths.values_mut();
    items
        .flat_map(|PathItem { get, put, post, patch, delete, .. }| [get, put, post, patch, delete])
        .flatten()
}
