//! The way back out for a file: only ever as a download.

use axum::{
    body::Bytes,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};

use crate::{
    cases::lookup,
    model::{application::Application, principal::Principal},
    store::documents,
    web::{
        access::visitors::{AtTheDesk, Own},
        in_flight::Room,
        state::Web,
    },
};

/// It keeps its room until the last byte has gone.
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
    State(web): State<Web>,
    Own(citizen, application): Own,
    Segment((_, revision)): Segment<(String, i64)>,
) -> Result<Response, Problem> {
    attachment(&web, citizen.principal(), &application, revision).await
}

pub async fn at_the_desk(
    State(web): State<Web>,
    AtTheDesk(clerk): AtTheDesk,
    Segment((id, revision)): Segment<(String, i64)>,
) -> Result<Response, Problem> {
    attachment(&web, &clerk, &lookup::named(&web.database, &id).await?, revision).await
}

async fn attachment(
    web: &Web,
    caller: &Principal,
    application: &Application,
    revision: i64,
) -> Result<Response, Problem> {
    let busy = || Problem::new(StatusCode::TOO_MANY_REQUESTS, "too many files are under way");
    let room = web.files.room_for(caller).await.ok_or_else(busy)?;
    let found = documents::file_at(&web.database, &application.id, revision).await;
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
