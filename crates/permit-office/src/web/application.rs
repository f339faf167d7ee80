//! The page at `status_url`.

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{Redirect, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use permit_rules::{Bill, Decision, Ruling};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Web,
    sign_in::{SignedIn, back_to},
};
use crate::{Office, applications::Application, error::Error, history::Consent};

const DATE: &str = "%A %-d %B %Y";
const DATE_AND_TIME: &str = "%A %-d %B %Y, %H:%M";

pub async fn list(
    State(web): State<Web>,
    SignedIn(citizen): SignedIn,
) -> Result<Response, Problem> {
    let applications =
        Application::recent(&web.office.database, &citizen).await.map_err(Problem::unavailable)?;
    let views: Vec<_> =
        applications.iter().map(|application| view(&web.office, application)).collect();
    Ok(web.pages.render(StatusCode::OK, "applications.html", json!({"applications": views})))
}

pub async fn show(
    State(web): State<Web>,
    SignedIn(citizen): SignedIn,
    Segment(id): Segment<String>,
) -> Result<Response, Problem> {
    match Application::owned(&web.office.database, &citizen, &id).await {
        Ok(application) => Ok(web.pages.render(
            StatusCode::OK,
            "application.html",
            view(&web.office, &application),
        )),
        Err(Error::Refused(_)) => {
            Ok(web.pages.render(StatusCode::NOT_FOUND, "not-found.html", json!({})))
        }
        Err(Error::Database(cause)) => Err(Problem::unavailable(cause)),
    }
}

#[derive(Deserialize)]
pub struct Agreed {
    bill_version: u32,
}

pub async fn consent(
    State(web): State<Web>,
    SignedIn(citizen): SignedIn,
    Segment(id): Segment<String>,
    Form(agreed): Form<Agreed>,
) -> Result<Redirect, Problem> {
    match web.office.consent(&citizen, &id, agreed.bill_version, Consent::Page).await {
        Err(Error::Database(cause)) => Err(Problem::unavailable(cause)),
        // After a second click or from a stale page, the fresh page is the best explanation.
        Ok(_) | Err(Error::Refused(_)) => Ok(back_to(&web, &id)),
    }
}

fn view(office: &Office, application: &Application) -> Value {
    let (case, catalogue) = (&application.case, &office.catalogue);
    let written = |time, form| catalogue.town.local(time).strftime(form).to_string();
    let document = |kind| json!({"title": catalogue.document_title(kind), "missing": case.missing().contains(kind)});
    let bill = |bill: &Bill| {
        let lines: Vec<_> =
            bill.lines.iter().map(|line| (&line.description, line.amount.to_string())).collect();
        json!({"version": bill.version, "lines": lines, "total": bill.total().to_string(), "paid": case.is_paid()})
    };
    json!({
        "path": application.path(),
        "reference": application.reference,
        "permit": application.permit,
        "place": application.place,
        "starts": written(application.plan.starts_at, DATE_AND_TIME),
        "ends": written(application.plan.ends_at, DATE_AND_TIME),
        "attendees": application.plan.attendees,
        "stage": if case.decision() == Decision::MoreInfo { "MoreInfo".into() } else { case.status().to_string() },
        "detail": case.ruling().map(Ruling::detail),
        "respond_by": case.ruling().and_then(Ruling::respond_by).map(|time| written(time, DATE)),
        "appeal_by": case.ruling().and_then(Ruling::appeal_by).map(|time| written(time, DATE)),
        "documents": case.checklist().iter().map(document).collect::<Vec<_>>(),
        "bill": case.bill().ok().map(bill),
    })
}
