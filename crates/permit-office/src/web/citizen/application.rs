//! The citizen's pages: their list, `status_url` and `notify_url`.

use std::{num::NonZeroU32, sync::Arc};

use axum::{
    Form,
    extract::{Query, State},
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    intake::Order,
    model::{
        application::Application, history::Consent, notice_status::NoticeStatus, principal::Citizen,
    },
    web::{
        access::visitors::{Own, SignedIn},
        links::back_to,
        problems::unless_refused,
        state::CitizenHandles,
        visit::Visit,
    },
};

#[derive(Deserialize)]
pub struct Paging {
    page: Option<NonZeroU32>,
}

pub async fn list(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    SignedIn(citizen): SignedIn,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    Ok(visit.page(
        StatusCode::OK,
        "applications.html",
        listing(&handles, &visit, &citizen, paging).await?,
    ))
}

pub async fn listing(
    handles: &CitizenHandles,
    visit: &Visit,
    citizen: &Citizen,
    Paging { page }: Paging,
) -> Result<Value, Problem> {
    let page = page.unwrap_or(NonZeroU32::MIN);
    let found = handles.applications.page(citizen, Order::ByDate, page).await;
    let ((applications, next), mut listed) = (found.map_err(Problem::unavailable)?, Vec::new());
    for application in &applications {
        listed.push(handles.views.summary(visit, application).await.map_err(Problem::unavailable)?);
    }
    Ok(json!({"applications": listed, "page": page, "next": next}))
}

pub async fn show(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    method: Method,
    headers: HeaderMap,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    // A browser that prefetches the page has shown the citizen nothing.
    let is_read = method == Method::GET && !headers.contains_key("sec-purpose");
    if is_read && NoticeStatus::matters_to(&application) {
        // Show the page even if the visit cannot be recorded.
        if let Err(error) = handles.receipts.record_visit(&application).await {
            tracing::error!(%error, "cannot record that a decision was seen");
        }
    }
    let view = handles.views.whole(&visit, &application).await.map_err(Problem::unavailable)?;
    Ok(visit.page(StatusCode::OK, "application.html", view))
}

pub async fn notify(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    Ok(visit.page(
        StatusCode::OK,
        "notify.html",
        with_a_ticket(&handles, &visit, &application).await?,
    ))
}

/// The page's form posts the ticket to the watcher, so the ticket is in no URL.
pub async fn with_a_ticket(
    handles: &CitizenHandles,
    visit: &Visit,
    application: &Application,
) -> Result<Value, Problem> {
    let handoff = handles.tickets.handoff();
    let handoff = handoff.ok_or_else(|| Problem::not_found("this office has no watcher"))?;
    let ticket = handles.tickets.issue(application).await.map_err(Problem::unavailable)?;
    let mut page = handles.views.summary(visit, application).await.map_err(Problem::unavailable)?;
    page["signup_url"] = handoff.watcher_url.join("/signup").into();
    (page["source"], page["ticket"]) = (handoff.source.as_str().into(), ticket.reveal().into());
    Ok(page)
}

#[derive(Deserialize)]
pub struct Agreed {
    bill_version: u32,
}

pub async fn consent(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    Form(agreed): Form<Agreed>,
) -> Result<Response, Problem> {
    let consent =
        handles.applications.consent(&citizen, &application.id, agreed.bill_version, Consent::Page);
    if unless_refused(consent.await)?.is_none()
        && application.case.bill_version() != agreed.bill_version
    {
        let mut view =
            handles.views.whole(&visit, &application).await.map_err(Problem::unavailable)?;
        view["error"] = "fees.not-agreed".into();
        return Ok(visit.page(StatusCode::CONFLICT, "application.html", view));
    }
    Ok(back_to(&visit.shared, &application.path()).into_response())
}
