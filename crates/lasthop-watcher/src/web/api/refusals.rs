//! Describes refusals, so that a handler need only list those of its own.

use utoipa::openapi::{
    Content, HeaderBuilder, ObjectBuilder, Ref, RefOr, Response, Type,
    path::{Operation, ParameterIn},
};

/// Where the handler has described the same status, its description is kept.
pub fn add_those_of_extractors(operation: &mut Operation) {
    let (has_key, has_body) = (operation.security.is_some(), operation.request_body.is_some());
    let has_segment =
        operation.parameters.iter().flatten().any(
            |parameter| matches!(parameter, RefOr::T(it) if it.parameter_in == ParameterIn::Path),
        );
    for (can_occur, status, description) in [
        (has_body || has_segment, "400", "The request cannot be read: `detail` says which part."),
        (has_key, "401", "The key is missing, unknown or revoked."),
        (has_key, "403", "This key may not call this route."),
        (has_body, "413", "The body is over 256 KiB."),
        (true, "429", "The caller has made too many requests this second."),
        (has_key, "503", "The database cannot be used just now."),
    ] {
        if can_occur {
            let responses = &mut operation.responses.responses;
            responses.entry(status.into()).or_insert(RefOr::T(Response::new(description)));
        }
    }
}

pub fn add_bodies(operation: &mut Operation) {
    for (status, response) in &mut operation.responses.responses {
        let RefOr::T(response) = response else { continue };
        if !status.starts_with(['4', '5']) {
            continue;
        }
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        response.content.insert("application/problem+json".into(), RefOr::T(problem));
        let (name, kind, meaning) = match status.as_str() {
            "401" => ("WWW-Authenticate", Type::String, "`Bearer`."),
            "429" | "503" => ("Retry-After", Type::Integer, "Seconds to wait, at least."),
            _ => continue,
        };
        let schema = ObjectBuilder::new().schema_type(kind);
        let header = HeaderBuilder::new().schema(Some(schema)).description(Some(meaning));
        response.headers.insert(name.into(), RefOr::T(header.build()));
    }
}
