//! `payment_url`, the page that a provider sends the citizen back to, and Stripe's webhook.

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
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
        access::visitors::Own,
        problems::unless_refused,
        state::{Web, back_to},
        views,
        visit::Visit,
    },
};

pub async fn show(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    let application = visit.web.payments.settle_now(application).await?;
    page(&visit, &application, StatusCode::OK, None).await
}

async fn page(
    visit: &Visit,
    application: &Application,
    status: StatusCode,
    error: Option<&str>,
) -> Result<Response, Problem> {
    let closures = closures::on(&visit.web.database, application).await;
    if application.case.bill_to_pay().is_err()
        || !closures.map_err(Problem::unavailable)?.is_empty()
        || is_being_confirmed(visit, application).await?
    {
        return Ok(back_to(&visit.web, &application.path()).into_response());
    }
    let payments = visit.web.payments.settings();
    let mut view = views::summary(visit, application).await.map_err(Problem::unavailable)?;
    (view["provider"], view["account"], view["error"]) =
        (json!(payments.provider), json!(payments.transfer), json!(error));
    view["amount_minor"] = json!(application.case.due());
    Ok(visit.page(status, "pay.html", view))
}

async fn is_being_confirmed(visit: &Visit, application: &Application) -> Result<bool, Problem> {
    money::is_being_confirmed(&visit.web.database, application).await.map_err(Problem::unavailable)
}

pub async fn check_out(
    visit: Visit,
    Own(citizen, application): Own,
    RawBody(form): RawBody,
) -> Result<Response, Problem> {
    let (web, mut shown) = (&visit.web, Shown::default());
    for (name, value) in form_urlencoded::parse(&form) {
        match &*name {
            "bill_version" => shown.bill_version = Some(value.parse().map_err(Problem::invalid)?),
            "amount_minor" => shown.amount = Some(Cents(value.parse().map_err(Problem::invalid)?)),
            _ => {}
        }
    }
    let (status, error) = match web.payments.check_out(&citizen, &application.id, shown).await {
        Err(Error::Stale) => (StatusCode::CONFLICT, "pay.changed"),
        outcome => match unless_refused(outcome)? {
            Some(Outcome::GoTo(url)) => return Ok(Redirect::to(&url).into_response()),
            Some(Outcome::Paid) => {
                return Ok(
                    back_to(&visit.web, &format!("{}/paid", application.path())).into_response()
                );
            }
            Some(Outcome::Unknown) => (StatusCode::SERVICE_UNAVAILABLE, "pay.unknown"),
            _ => (StatusCode::CONFLICT, "pay.failed"),
        },
    };
    let application = lookup::named(&web.database, application.id.as_str()).await?;
    page(&visit, &application, status, Some(error)).await
}

/// Opening this page proves nothing, so it asks the provider whether the money has come.
pub async fn returned(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    let application = visit.web.payments.settle_now(application).await?;
    let has_paid = is_paid_up(&application) || is_being_confirmed(&visit, &application).await?;
    if !has_paid || visit.web.tickets.handoff().is_none() {
        return Ok(back_to(&visit.web, &application.path()).into_response());
    }
    let mut view = with_a_ticket(&visit, &application).await?;
    view["has_just_paid"] = true.into();
    Ok(visit.page(StatusCode::OK, "notify.html", view))
}

pub async fn stripe_webhook(
    State(web): State<Web>,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<StatusCode, Problem> {
    let stripe = web.payments.stripe();
    let stripe = stripe.ok_or_else(|| Problem::not_found("this office does not use Stripe"))?;
    let signature = headers.get("stripe-signature").and_then(|value| value.to_str().ok());
    if !stripe.has_signed(&body, signature.unwrap_or_default(), web.clock.now()) {
        let advice = "Stripe-Signature is stale, or does not fit payments.stripe.webhook_secret";
        return Err(Problem::new(StatusCode::BAD_REQUEST, advice));
    }
    if let Some(hint) = stripe.hint_in(&body) {
        web.payments.follow_hint(hint).await.map_err(Problem::unavailable)?;
    }
    Ok(StatusCode::OK)
}
