//! The citizen's pages: their list, `status_url` and `notify_url`.

use std::num::NonZeroU32;

use axum::{
    Form,
    extract::Query,
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    intake::Order,
    model::{application::Application, history::Consent, told::Told},
    web::{
        access::visitors::{Own, SignedIn},
        problems::unless_refused,
        state::back_to,
        views,
        visit::Visit,
    },
};

#[derive(Deserialize)]
pub struct Paging {
    page: Option<NonZeroU32>,
}

pub async fn list(
    visit: Visit,
    SignedIn(citizen): SignedIn,
    Query(Paging { page }): Query<Paging>,
) -> Result<Response, Problem> {
    let (web, page) = (&visit.web, page.unwrap_or(NonZeroU32::MIN));
    let found = web.applications.page(&citizen, Order::ByDate, page).await;
    let ((applications, next), mut listed) = (found.map_err(Problem::unavailable)?, Vec::new());
    for application in &applications {
        listed.push(views::summary(&visit, application).await.map_err(Problem::unavailable)?);
    }
    let view = json!({"applications": listed, "page": page, "next": next});
    Ok(visit.page(StatusCode::OK, "applications.html", view))
}

pub async fn show(
    visit: Visit,
    method: Method,
    headers: HeaderMap,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    // A browser that loads ahead has shown the citizen nothing.
    let is_read = method == Method::GET && !headers.contains_key("sec-purpose");
    if is_read && Told::matters_to(&application) {
        // The page matters more than the record of it.
        if let Err(error) = visit.web.receipts.record_visit(&application).await {
            tracing::error!(%error, "cannot record that a decision was seen");
        }
    }
    let view = views::whole(&visit, &application).await.map_err(Problem::unavailable)?;
    Ok(visit.page(StatusCode::OK, "application.html", view))
}

pub async fn notify(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    Ok(visit.page(StatusCode::OK, "notify.html", with_a_ticket(&visit, &application).await?))
}

/// The page's form posts it to the watcher, so the ticket is in no URL.
pub async fn with_a_ticket(visit: &Visit, application: &Application) -> Result<Value, Problem> {
    let web = &visit.web;
    let handoff = web.tickets.handoff();
    let handoff = handoff.ok_or_else(|| Problem::not_found("this office has no watcher"))?;
    let ticket = web.tickets.issue(application).await.map_err(Problem::unavailable)?;
    let mut page = views::summary(visit, application).await.map_err(Problem::unavailable)?;
    page["signup_url"] = handoff.watcher_url.join("/signup").into();
    (page["source"], page["ticket"]) = (handoff.source.as_str().into(), ticket.reveal().into());
    Ok(page)
}

#[derive(Deserialize)]
pub struct Agreed {
    bill_version: u32,
}

pub async fn consent(
    visit: Visit,
    Own(citizen, application): Own,
    Form(agreed): Form<Agreed>,
) -> Result<Response, Problem> {
    let web = &visit.web;
    let consent =
        web.applications.consent(&citizen, &application.id, agreed.bill_version, Consent::Page);
    if unless_refused(consent.await)?.is_none()
        && application.case.bill_version() != agreed.bill_version
    {
        let mut view = views::whole(&visit, &application).await.map_err(Problem::unavailable)?;
        view["error"] = "fees.not-agreed".into();
        return Ok(visit.page(StatusCode::CONFLICT, "application.html", view));
    }
    Ok(back_to(&visit.web, &application.path()).into_response())
}
