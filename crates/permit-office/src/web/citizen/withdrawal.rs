//! Withdrawing an application. The form sends back the refund that the citizen was shown.

use std::sync::Arc;

use axum::{
    Form,
    extract::{State, rejection::FormRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use permit_rules::{Cents, Status};
use serde::Deserialize;
use serde_json::json;

use crate::{
    cases::lookup,
    model::{application::Application, error::Error, withdrawal::Withdrawal},
    web::{access::visitors::Own, links::back_to, state::CitizenHandles, visit::Visit},
};

#[derive(Deserialize)]
pub struct Shown {
    status: Status,
    refund_minor: Cents,
}

pub async fn ask(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    Ok(page(&handles, &visit, &application, false).await?)
}

pub async fn withdraw(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    form: Result<Form<Shown>, FormRejection>,
) -> Result<Response, Problem> {
    let withdraw = |shown| handles.applications.withdraw(&citizen, &application.id, shown);
    let outcome = match form {
        Ok(Form(Shown { status, refund_minor })) => withdraw(Some((status, refund_minor))).await,
        // A program sends no form, and was shown nothing.
        Err(FormRejection::InvalidFormContentType(_)) => withdraw(None).await,
        Err(_) => Err(Error::Stale),
    };
    if let Err(error) = outcome {
        error.into_refusal().map_err(Problem::unavailable)?;
        let now = lookup::owned(&handles.database, &citizen, &(&application.id).into()).await?;
        if now.case.status() != Status::Withdrawn {
            return Ok(page(&handles, &visit, &now, true).await?);
        }
    }
    Ok(back_to(&visit.shared, &visit.path_of(&application)).into_response())
}

async fn page(
    handles: &CitizenHandles,
    visit: &Visit,
    application: &Application,
    has_changed: bool,
) -> Result<Response, Error> {
    let case = &application.case;
    let mut view = handles.views.whole(visit, application).await?;
    view["error"] = json!(has_changed.then_some("withdraw.changed"));
    let status = if has_changed { StatusCode::CONFLICT } else { StatusCode::OK };
    let Withdrawal { held, refund, .. } =
        match handles.applications.preview_withdrawal(application).await {
            Ok(withdrawal) => withdrawal,
            Err(error @ Error::Database(_)) => return Err(error),
            Err(_) if has_changed && !visit.is_at_the_desk() => {
                return Ok(visit.page(status, "application.html", view));
            }
            Err(_) => {
                return Ok(back_to(&visit.shared, &visit.path_of(application)).into_response());
            }
        };
    view["shown"] = json!({"status": case.status(), "refund_minor": refund});
    view["refund"] = json!((held > Cents::ZERO).then(|| visit.amount(case.currency().of(refund))));
    Ok(visit.page(status, "withdraw.html", view))
}
