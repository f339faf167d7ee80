//! `payment_url`, and the page that a provider sends the citizen back to.

use std::sync::Arc;

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::{Problem, RawBody};
use permit_rules::Cents;
use serde_json::json;
use url::form_urlencoded;

use super::application::with_a_ticket;
use crate::{
    cases::{closures, lookup, money},
    model::{
        application::Application,
        attempt::{Outcome, Shown, is_paid_up},
        error::Error,
    },
    web::{
        access::visitors::Own, links::back_to, problems::unless_refused, state::CitizenHandles,
        visit::Visit,
    },
};

pub async fn show(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    let application = handles.payments.settle_now(application).await?;
    page(&handles, &visit, &application, StatusCode::OK, None).await
}

async fn page(
    handles: &CitizenHandles,
    visit: &Visit,
    application: &Application,
    status: StatusCode,
    error: Option<&str>,
) -> Result<Response, Problem> {
    let is_closed =
        closures::is_closed(&handles.database, application, &handles.catalogue.town).await;
    if application.case.bill_to_pay().is_err()
        || is_closed.map_err(Problem::unavailable)?
        || is_being_confirmed(handles, application).await?
    {
        return Ok(back_to(&visit.shared, &application.path()).into_response());
    }
    let payments = handles.payments.settings();
    let mut view = handles.views.summary(visit, application).await.map_err(Problem::unavailable)?;
    (view["provider"], view["account"], view["error"]) =
        (json!(payments.provider), json!(payments.transfer), json!(error));
    view["amount_minor"] = json!(application.case.due());
    Ok(visit.page(status, "pay.html", view))
}

async fn is_being_confirmed(
    handles: &CitizenHandles,
    application: &Application,
) -> Result<bool, Problem> {
    money::is_being_confirmed(&handles.database, application).await.map_err(Problem::unavailable)
}

pub async fn check_out(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    RawBody(form): RawBody,
) -> Result<Response, Problem> {
    let mut shown = Shown::default();
    for (name, value) in form_urlencoded::parse(&form) {
        match &*name {
            "bill_version" => shown.bill_version = Some(value.parse().map_err(Problem::invalid)?),
            "amount_minor" => shown.amount = Some(Cents(value.parse().map_err(Problem::invalid)?)),
            _ => {}
        }
    }
    let (status, error) = match handles.payments.check_out(&citizen, &application.id, shown).await {
        Err(Error::Stale) => (StatusCode::CONFLICT, "pay.changed"),
        outcome => match unless_refused(outcome)? {
            Some(Outcome::GoTo(url)) => return Ok(Redirect::to(&url).into_response()),
            Some(Outcome::Paid) => {
                return Ok(
                    back_to(&visit.shared, &format!("{}/paid", application.path())).into_response()
                );
            }
            Some(Outcome::Unknown) => (StatusCode::SERVICE_UNAVAILABLE, "pay.unknown"),
            _ => (StatusCode::CONFLICT, "pay.failed"),
        },
    };
    let application = lookup::named(&handles.database, &(&application.id).into()).await?;
    page(&handles, &visit, &application, status, Some(error)).await
}

/// Opening this page proves nothing, so the handler asks the provider whether the money has come.
pub async fn returned(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    let application = handles.payments.settle_now(application).await?;
    let has_paid = is_paid_up(&application) || is_being_confirmed(&handles, &application).await?;
    if !has_paid || handles.tickets.handoff().is_none() {
        return Ok(back_to(&visit.shared, &application.path()).into_response());
    }
    let mut view = with_a_ticket(&handles, &visit, &application).await?;
    view["has_just_paid"] = true.into();
    Ok(visit.page(StatusCode::OK, "notify.html", view))
}
