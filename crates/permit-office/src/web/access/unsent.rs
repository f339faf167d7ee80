//! A form that is sent after the session has ended. The sign-in page carries the form's fields, so
//! the office stores nothing for an unknown visitor.

use std::sync::Arc;

use axum::{
    Form,
    extract::{FromRequest, Multipart, Request, State},
    http::{Method, StatusCode, header::CONTENT_TYPE},
    middleware::Next,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;

use super::{
    form::{Unsent, form, role_for},
    visitors::principal,
};
use crate::web::{
    links::{link, page_of},
    shared::Shared,
    upload::Upload,
    visit::Visit,
};

async fn read(shared: &Shared, request: Request) -> Result<Unsent, Problem> {
    let action = link(shared, request.uri().path());
    let media_type = request.headers().get(CONTENT_TYPE).map(|it| it.as_bytes());
    if !media_type.is_some_and(|it| it.starts_with(b"multipart/")) {
        let fields =
            Form::from_request(request, &()).await.map_or(Vec::new(), |Form(fields)| fields);
        return Ok(Unsent { action, fields, is_upload: false, had_file: false });
    }
    let unreadable = |cause: String| Problem::new(StatusCode::BAD_REQUEST, cause);
    let form =
        Multipart::from_request(request, &()).await.map_err(|it| unreadable(it.to_string()))?;
    let mut upload = Upload::default();
    upload.read(form, false).await.map_err(|it| unreadable(it.to_string()))?;
    let fields = [("kind", upload.kind), ("adds", upload.adds), ("text", upload.text)];
    let fields = fields.map(|(name, value)| (name.to_owned(), value)).into();
    Ok(Unsent { action, fields, is_upload: true, had_file: upload.has_file })
}

/// Middleware for the routes that need a sign-in.
pub async fn keep(
    State(shared): State<Arc<Shared>>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let (parts, body) = request.into_parts();
    let role = role_for(parts.uri.path());
    if parts.method != Method::POST || principal(&parts, &shared, role).await?.is_some() {
        return Ok(next.run(Request::from_parts(parts, body)).await);
    }
    let (visit, page) = (Visit::new(&shared, &parts), page_of(parts.uri.path()).to_owned());
    let unsent = read(&shared, Request::from_parts(parts, body)).await?;
    Ok(form(&visit, &page, None, Some(&unsent)).into_response())
}
