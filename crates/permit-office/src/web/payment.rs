//! `payment_url`, the page that a provider sends the citizen back to, and Stripe's webhook.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::{Problem, RawBody};
use permit_rules::Cents;
use serde_json::json;
use url::form_urlencoded;

use super::{
    Visit,
    application::{Own, with_a_ticket},
    sign_in::back_to,
    unless_refused, views,
};
use crate::{
    Office,
    applications::Application,
    closures,
    error::Error,
    payments::{self, Hint, Outcome, Shown},
};

pub async fn show(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    let application = visit.web.office.settle_now(application).await?;
    page(&visit, &application, StatusCode::OK, None).await
}

async fn page(
    visit: &Visit,
    application: &Application,
    status: StatusCode,
    error: Option<&str>,
) -> Result<Response, Problem> {
    let closures = closures::on(&visit.web.office.database, application).await;
    if application.case.bill_to_pay().is_err()
        || !closures.map_err(Problem::unavailable)?.is_empty()
        || is_being_confirmed(visit, application).await?
    {
        return Ok(back_to(&visit.web, &application.path()).into_response());
    }
    let payments = &visit.web.office.settings.payments;
    let mut view = views::summary(visit, application).await.map_err(Problem::unavailable)?;
    (view["provider"], view["account"], view["error"]) =
        (json!(payments.provider), json!(payments.transfer), json!(error));
    view["amount_minor"] = json!(application.case.due());
    Ok(visit.page(status, "pay.html", view))
}

async fn is_being_confirmed(visit: &Visit, application: &Application) -> Result<bool, Problem> {
    payments::is_being_confirmed(&visit.web.office.database, application)
        .await
        .map_err(Problem::unavailable)
}

pub async fn check_out(
    visit: Visit,
    Own(citizen, application): Own,
    RawBody(form): RawBody,
) -> Result<Response, Problem> {
    let (office, mut shown) = (&visit.web.office, Shown::default());
    for (name, value) in form_urlencoded::parse(&form) {
        match &*name {
            "bill_version" => shown.bill_version = Some(value.parse().map_err(Problem::invalid)?),
            "amount_minor" => shown.amount = Some(Cents(value.parse().map_err(Problem::invalid)?)),
            _ => {}
        }
    }
    let (status, error) = match office.check_out(&citizen, &application.id, shown).await {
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
    let application = Application::named(&office.database, &application.id).await?;
    page(&visit, &application, status, Some(error)).await
}

/// Anyone can open it, so it asks the provider whether the money has come.
pub async fn returned(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    let office = &visit.web.office;
    let application = office.settle_now(application).await?;
    let has_paid = application.is_paid_up() || is_being_confirmed(&visit, &application).await?;
    if !has_paid || office.settings.handoff.is_none() {
        return Ok(back_to(&visit.web, &application.path()).into_response());
    }
    let mut view = with_a_ticket(&visit, &application).await?;
    view["has_just_paid"] = true.into();
    Ok(visit.page(StatusCode::OK, "notify.html", view))
}

pub async fn hear_from_stripe(
    State(office): State<Arc<Office>>,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<StatusCode, Problem> {
    let stripe = office.providers.stripe.as_ref();
    let stripe = stripe.ok_or_else(|| Problem::not_found("this office does not use Stripe"))?;
    let signature = headers.get("stripe-signature").and_then(|value| value.to_str().ok());
    if !stripe.has_signed(&body, signature.unwrap_or_default(), office.clock.now()) {
        let advice = "Stripe-Signature is stale, or does not fit payments.stripe.webhook_secret";
        return Err(Problem::new(StatusCode::BAD_REQUEST, advice));
    }
    let queued = match stripe.hint_in(&body) {
        Some(Hint::Ours { key, charge_id }) => office.look_again(&key, charge_id.as_deref()).await,
        Some(Hint::Charge(id)) => office.look_at_charge(&id).await,
        None => Ok(()),
    };
    queued.map(|()| StatusCode::OK).map_err(Problem::unavailable)
}
