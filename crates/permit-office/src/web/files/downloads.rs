//! Serves an uploaded file, always as a download and never inline.

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};

use crate::{
    cases::lookup,
    model::{application::Application, ids::ApplicationRef, principal::Principal},
    store::documents,
    web::{
        access::visitors::{AtTheDesk, Own},
        in_flight::Room,
        state::FileHandles,
    },
};

/// A response body that holds its [`Room`] until the last byte is sent.
struct Sending {
    content: Vec<u8>,
    _room: Room,
}

impl AsRef<[u8]> for Sending {
    fn as_ref(&self) -> &[u8] {
        &self.content
    }
}

pub async fn own(
    State(handles): State<Arc<FileHandles>>,
    Own(citizen, application): Own,
    Segment((_, revision)): Segment<(ApplicationRef, i64)>,
) -> Result<Response, Problem> {
    attachment(&handles, citizen.principal(), &application, revision).await
}

pub async fn at_the_desk(
    State(handles): State<Arc<FileHandles>>,
    AtTheDesk(clerk): AtTheDesk,
    Segment((id, revision)): Segment<(ApplicationRef, i64)>,
) -> Result<Response, Problem> {
    attachment(&handles, &clerk, &lookup::named(&handles.database, &id).await?, revision).await
}

async fn attachment(
    handles: &FileHandles,
    caller: &Principal,
    application: &Application,
    revision: i64,
) -> Result<Response, Problem> {
    let busy = || Problem::new(StatusCode::TOO_MANY_REQUESTS, "too many files are under way");
    let room = handles.in_flight.room_for(caller).await.ok_or_else(busy)?;
    let found = documents::file_at(&handles.database, &application.id, revision).await;
    let (kind, format, content) = found
        .map_err(Problem::unavailable)?
        .ok_or_else(|| Problem::not_found("there is no such file"))?;
    let name = format!("{}-{kind}-{revision}", application.reference);
    let name = deunicode::deunicode(&name).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let headers = [
        (header::CONTENT_TYPE, format.media_type()),
        (header::CONTENT_DISPOSITION, &format!(r#"attachment; filename="{name}.{format}""#)),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, Bytes::from_owner(Sending { content, _room: room })).into_response())
}
