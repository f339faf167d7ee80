//! The citizen's pages: their list, `status_url` and `notify_url`.

use std::num::NonZeroU32;

use axum::{
    Form,
    extract::{FromRequestParts, Query},
    http::{HeaderMap, Method, StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Visit, Web,
    sign_in::{SignedIn, back_to},
    unless_refused, views,
};
use crate::{
    applications::Application,
    desk::Told,
    history::Consent,
    listing::{self, Order},
    principals::Citizen,
};

/// The application in the path, if it is the signed-in citizen's.
pub struct Own(pub Citizen, pub Application);

#[derive(Deserialize)]
struct Named {
    id: String,
}

impl FromRequestParts<Web> for Own {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let SignedIn(citizen) = SignedIn::from_request_parts(parts, web).await?;
        let found = async {
            let Segment(Named { id }) = Segment::from_request_parts(parts, web).await?;
            unless_refused(Application::owned(&web.office.database, &citizen, &id).await)
        };
        match found.await.map_err(IntoResponse::into_response)? {
            Some(application) => Ok(Self(citizen, application)),
            None => Err(Visit::new(web, &parts.headers).page(
                StatusCode::NOT_FOUND,
                "not-found.html",
                json!({}),
            )),
        }
    }
}

#[derive(Deserialize)]
pub struct Paging {
    page: Option<NonZeroU32>,
}

pub async fn list(
    visit: Visit,
    SignedIn(citizen): SignedIn,
    Query(Paging { page }): Query<Paging>,
) -> Result<Response, Problem> {
    let (office, page) = (&visit.web.office, page.unwrap_or(NonZeroU32::MIN));
    let found =
        listing::page(&office.database, &citizen, Order::ByDate, page, office.clock.now()).await;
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
        if let Err(error) = visit.web.office.record_visit(&application).await {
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
    let office = &visit.web.office;
    let handoff = office.settings.handoff.as_ref();
    let handoff = handoff.ok_or_else(|| Problem::not_found("this office has no watcher"))?;
    let ticket = office.issue_ticket(application).await.map_err(Problem::unavailable)?;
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
    let office = &visit.web.office;
    let consent = office.consent(&citizen, &application.id, agreed.bill_version, Consent::Page);
    if unless_refused(consent.await)?.is_none()
        && application.case.bill_version() != agreed.bill_version
    {
        let mut view = views::whole(&visit, &application).await.map_err(Problem::unavailable)?;
        view["error"] = "fees.not-agreed".into();
        return Ok(visit.page(StatusCode::CONFLICT, "application.html", view));
    }
    Ok(back_to(&visit.web, &application.path()).into_response())
}
