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

use crate::{
    cases::lookup,
    model::{application::Application, error::Error, withdrawal::Withdrawal},
    web::{access::visitors::Own, state::back_to, views, visit::Visit},
};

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
    let web = &visit.web;
    let withdraw = |shown| web.applications.withdraw(&citizen, &application.id, shown);
    let outcome = match form {
        Ok(Form(Shown { status, refund_minor })) => withdraw(Some((status, refund_minor))).await,
        // A program sends no form, and was shown nothing.
        Err(FormRejection::InvalidFormContentType(_)) => withdraw(None).await,
        Err(_) => Err(Error::Stale),
    };
    if let Err(error) = outcome {
        error.into_refusal().map_err(Problem::unavailable)?;
        let now = lookup::owned(&web.database, &citizen, application.id.as_str()).await?;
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
    let (web, case) = (&visit.web, &application.case);
    let mut view = views::whole(visit, application).await?;
    view["error"] = json!(has_changed.then_some("withdraw.changed"));
    let status = if has_changed { StatusCode::CONFLICT } else { StatusCode::OK };
    let Withdrawal { held, refund, .. } =
        match web.applications.preview_withdrawal(application).await {
            Ok(withdrawal) => withdrawal,
            Err(error @ Error::Database(_)) => return Err(error),
            Err(_) if has_changed => return Ok(visit.page(status, "application.html", view)),
            Err(_) => return Ok(back_to(&visit.web, &application.path()).into_response()),
        };
    view["shown"] = json!({"status": case.status(), "refund_minor": refund});
    view["refund"] = json!((held > Cents::ZERO).then(|| case.currency().show(refund)));
    Ok(visit.page(status, "withdraw.html", view))
}
