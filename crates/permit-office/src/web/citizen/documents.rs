//! `upload_url`: the citizen files, replaces and adds documents, and then sends the case on.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Multipart, Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::Problem;
use permit_rules::DocumentKind;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    cases::lookup,
    model::{
        application::Application,
        document::{ANSWER, AfterFiling, Filing, Format, LARGEST_FILE, LONGEST_TEXT},
        error::Error,
        ids::ApplicationId,
    },
    web::{
        access::visitors::Own,
        links::back_to,
        problems::{explained, unless_refused},
        state::CitizenHandles,
        upload::Upload,
        visit::Visit,
    },
};

/// A form that was not stored, with what the citizen had typed.
#[derive(Default, Serialize)]
struct Refused {
    message: &'static str,
    reasons: Vec<String>,
    kind: String,
    text: String,
    adds: bool,
}

#[derive(Deserialize)]
pub struct Chosen {
    kind: Option<String>,
}

pub async fn show(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
    Query(Chosen { kind }): Query<Chosen>,
) -> Result<Response, Problem> {
    if application.case.may_file().is_err() {
        return Ok(back_to(&visit.shared, &visit.path_of(&application)).into_response());
    }
    page(&handles, &visit, &application.id, StatusCode::OK, kind, None).await
}

async fn page(
    handles: &CitizenHandles,
    visit: &Visit,
    id: &ApplicationId,
    status: StatusCode,
    chosen: Option<String>,
    refused: Option<Refused>,
) -> Result<Response, Problem> {
    let application = lookup::named(&handles.database, &id.into()).await?;
    let mut view = handles.views.whole(visit, &application).await.map_err(Problem::unavailable)?;
    view["chosen"] = json!(chosen);
    (view["error"], view["megabytes"]) = (json!(refused), json!(LARGEST_FILE >> 20));
    Ok(match application.case.may_file() {
        Ok(()) => visit.page(status, "documents.html", view),
        Err(_) => visit.page(StatusCode::CONFLICT, "not-stored.html", view),
    })
}

pub async fn upload(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    form: Multipart,
) -> Result<Response, Problem> {
    let mut upload = Upload::default();
    let room = handles.in_flight.room_for(citizen.actor()).await;
    let mut status = StatusCode::UNPROCESSABLE_ENTITY;
    let fault = match upload.read(form, room.is_some()).await {
        Ok(()) if room.is_none() => {
            status = StatusCode::TOO_MANY_REQUESTS;
            Some("upload.busy")
        }
        Ok(()) => upload.fault(handles.catalogue.needs_file(&(&upload.kind).into())),
        Err(error) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Some("upload.too-large"),
        Err(error) => return Err(Problem::new(error.status(), error)),
    };
    let Upload { kind, text, adds, file, .. } = upload;
    let adds = adds == "true"
        || (adds == "first" && !application.case.missing().contains(&(&kind).into()));
    let (message, reasons) = match fault {
        Some(message) => (message, Vec::new()),
        None => {
            let file = Format::of(&file).map(|format| (format, file));
            let filing = Filing { file, adds, ..Filing::text((&kind).into(), text.clone()) };
            match handles
                .documents
                .file(&citizen, &application.id, &[filing], AfterFiling::Wait)
                .await
            {
                Ok(_) => return Ok(back_here(&visit, &application).into_response()),
                Err(error) => ("upload.refused", explained(&visit, error)?.1),
            }
        }
    };
    page(
        &handles,
        &visit,
        &application.id,
        status,
        Some(kind.clone()),
        Some(Refused { message, reasons, kind, text, adds }),
    )
    .await
}

#[derive(Deserialize)]
pub struct Completion {
    revision: i64,
    #[serde(default)]
    answer: String,
}

pub async fn send_on(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    Form(form): Form<Completion>,
) -> Result<Response, Problem> {
    let text = form.answer.replace("\r\n", "\n");
    let answer = Vec::from_iter((!text.trim().is_empty()).then(|| Filing::answer(text.clone())));
    let message = match handles
        .documents
        .file(&citizen, &application.id, &answer, AfterFiling::SendOn(form.revision))
        .await
    {
        Ok(_) => return Ok(back_to(&visit.shared, &visit.path_of(&application)).into_response()),
        Err(Error::Database(cause)) => return Err(Problem::unavailable(cause)),
        Err(Error::Stale) => "send-on.changed",
        Err(_) if text.chars().count() > LONGEST_TEXT => "upload.too-long",
        Err(_) if !application.case.missing().is_empty() => "send-on.incomplete",
        Err(_) if answer.is_empty() => "send-on.unanswered",
        Err(_) => "upload.refused",
    };
    let refused = Refused { message, kind: ANSWER.into(), text, ..Refused::default() };
    page(&handles, &visit, &application.id, StatusCode::UNPROCESSABLE_ENTITY, None, Some(refused))
        .await
}

#[derive(Deserialize)]
pub struct Insistence {
    kind: DocumentKind,
}

pub async fn insist(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    Form(Insistence { kind }): Form<Insistence>,
) -> Result<Redirect, Problem> {
    unless_refused(handles.documents.insist(&citizen, &application, &kind).await)?;
    Ok(back_here(&visit, &application))
}

fn back_here(visit: &Visit, application: &Application) -> Redirect {
    back_to(&visit.shared, &format!("{}/documents", visit.path_of(application)))
}
