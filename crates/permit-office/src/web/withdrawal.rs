//! Withdrawing an application. The form holds the refund that it showed.

use axum::{
    Form,
    extract::rejection::FormRejection,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use permit_rules::{Cents, Status};
use serde::Deserialize;
use serde_json::json;

use super::{Visit, application::Own, sign_in::back_to, views};
use crate::{applications::Application, closures, error::Error, payments};

#[derive(Deserialize)]
pub struct Shown {
    status: Status,
    refund_minor: Cents,
}

pub async fn ask(visit: Visit, Own(_, application): Own) -> Result<Response, Problem> {
    Ok(page(&visit, &application, false).await?)
}

pub async fn withdraw(
    visit: Visit,
    Own(citizen, application): Own,
    form: Result<Form<Shown>, FormRejection>,
) -> Result<Response, Problem> {
    let office = &visit.web.office;
    let withdraw = |shown| office.withdraw(&citizen, &application.id, shown);
    let outcome = match form {
        Ok(Form(Shown { status, refund_minor })) => withdraw(Some((status, refund_minor))).await,
        // A program sends no form, and was shown nothing.
        Err(FormRejection::InvalidFormContentType(_)) => withdraw(None).await,
        Err(_) => Err(Error::Stale),
    };
    if let Err(error) = outcome {
        error.into_refusal().map_err(Problem::unavailable)?;
        let now = Application::owned(&office.database, &citizen, &application.id).await?;
        if now.case.status() != Status::Withdrawn {
            return Ok(page(&visit, &now, true).await?);
        }
    }
    Ok(back_to(&visit.web, &application.path()).into_response())
}

async fn page(
    visit: &Visit,
    application: &Application,
    has_changed: bool,
) -> Result<Response, Error> {
    let (office, case) = (&visit.web.office, &application.case);
    let mut view = views::whole(visit, application).await?;
    view["error"] = json!(has_changed.then_some("withdraw.changed"));
    let status = if has_changed { StatusCode::CONFLICT } else { StatusCode::OK };
    let withdrawn = match office.as_withdrawn(application) {
        Ok(withdrawn) => closures::ending(&office.database, application, withdrawn).await?,
        Err(_) if has_changed => return Ok(visit.page(status, "application.html", view)),
        Err(_) => return Ok(back_to(&visit.web, &application.path()).into_response()),
    };
    let held = case.paid() - payments::missing(&office.database, application).await?;
    let refund = held - withdrawn.paid();
    view["shown"] = json!({"status": case.status(), "refund_minor": refund});
    view["refund"] = json!((held > Cents::ZERO).then(|| case.currency().show(refund)));
    Ok(visit.page(status, "withdraw.html", view))
}
