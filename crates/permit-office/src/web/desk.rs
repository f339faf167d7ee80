//! The clerks' pages: what waits for a decision, and whether the citizen knows of it.

use axum::{
    Form,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use permit_rules::{BillLine, Cents, Currency, Decision, DocumentKind, LineKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    Visit,
    sign_in::{AtTheDesk, back_to},
    unless_refused, views,
};
use crate::{applications::Application, decisions::Action, error::Error, payments::refunds};

pub async fn list(visit: Visit, _: AtTheDesk) -> Result<Response, Problem> {
    let latest = Application::latest(&visit.web.office.database).await;
    let mut listed = Vec::new();
    for application in latest.map_err(Problem::unavailable)? {
        listed.push(views::summary(&visit, &application).await.map_err(Problem::unavailable)?);
    }
    let owed = refunds::owed(&visit.web.office.database).await.map_err(Problem::unavailable)?;
    Ok(visit.page(StatusCode::OK, "desk.html", json!({"applications": listed, "owed": owed})))
}

pub async fn show(
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<String>,
) -> Result<Response, Problem> {
    case_page(&visit, StatusCode::OK, &id, json!({})).await
}

/// Pairs, because `needs` comes once for each box that is ticked.
pub async fn decide(
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<String>,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let all = |name| fields.iter().filter(move |(key, _)| key == name).map(|(_, value)| value);
    let detail = all("detail").next().map_or("", String::as_str).replace("\r\n", "\n");
    let decision =
        serde_json::from_value(json!(all("decision").next())).map_err(Problem::invalid)?;
    let ticked = all("needs").filter(|_| decision == Decision::MoreInfo);
    let needs: Vec<DocumentKind> =
        serde_json::from_value(ticked.cloned().collect()).map_err(Problem::invalid)?;

    let typed = json!({"form": "decision", "decision": decision, "detail": detail, "needs": Vec::from_iter(all("needs"))});
    let outcome = visit
        .web
        .office
        .act(&clerk, &id, None, Action::Decide { decision, detail, needs, respond_by: None })
        .await;
    answer(
        &visit,
        &id,
        outcome.map(drop),
        typed,
        ["desk-case.needs-reason", "desk-case.decided-already"],
    )
    .await
}

/// Each row has a `description` and an `amount`, and then `kept` if its box is ticked.
pub async fn reassess(
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<String>,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let (mut rows, mut reason) = (Vec::<Row>::new(), String::new());
    for (name, value) in fields {
        match (name.as_str(), rows.last_mut()) {
            ("description", _) => {
                rows.push(Row { description: value, figure: String::new(), refundable: true })
            }
            ("amount", Some(row)) => row.figure = value,
            ("kept", Some(row)) => row.refundable = false,
            ("reason", _) => reason = value.replace("\r\n", "\n"),
            _ => {}
        }
    }
    rows.retain(|row| !(row.description.trim().is_empty() && row.figure.trim().is_empty()));
    let typed = json!({"form": "fees", "lines": rows, "reason": reason});
    let currency = Application::named(&visit.web.office.database, &id).await?.case.currency();
    let line = |Row { description, figure, refundable }| {
        Ok(BillLine {
            description: description.trim().into(),
            amount: amount_in(&figure, currency)?,
            kind: LineKind::of(refundable, false),
        })
    };
    let outcome = async {
        let lines = rows.into_iter().map(line).collect::<Result<_, Error>>()?;
        visit.web.office.act(&clerk, &id, None, Action::Reassess { lines, reason }).await.map(drop)
    };
    answer(&visit, &id, outcome.await, typed, ["reassess.wrong", "reassess.too-late"]).await
}

#[derive(Serialize)]
struct Row {
    description: String,
    figure: String,
    refundable: bool,
}

#[derive(Deserialize)]
pub struct Transfer {
    amount: String,
    statement: String,
}

pub async fn record_transfer(
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<String>,
    Form(Transfer { amount, statement }): Form<Transfer>,
) -> Result<Response, Problem> {
    let currency = Application::named(&visit.web.office.database, &id).await?.case.currency();
    let outcome = async {
        visit
            .web
            .office
            .record_transfer(&clerk, &id, amount_in(&amount, currency)?, &statement)
            .await
    };
    let typed = json!({"form": "transfer", "amount": amount, "statement": statement});
    answer(&visit, &id, outcome.await.map(drop), typed, ["transfer.wrong", "transfer.refused"])
        .await
}

#[derive(Deserialize)]
pub struct Repayment {
    refund: String,
}

pub async fn mark_repaid(
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<String>,
    Form(Repayment { refund }): Form<Repayment>,
) -> Result<Response, Problem> {
    unless_refused(visit.web.office.mark_repaid(&clerk, &id, &refund).await)?;
    Ok(back_to(&visit.web, &format!("/desk/{id}")).into_response())
}

fn amount_in(figure: &str, currency: Currency) -> Result<Cents, Error> {
    currency.read(figure).map_err(Error::Invalid)
}

/// Back to the case, or to the form with what was typed and one of the two messages.
async fn answer(
    visit: &Visit,
    id: &str,
    outcome: Result<(), Error>,
    mut typed: Value,
    [if_wrong, if_too_late]: [&str; 2],
) -> Result<Response, Problem> {
    let (status, message) = match outcome {
        Ok(()) => return Ok(back_to(&visit.web, &format!("/desk/{id}")).into_response()),
        Err(Error::Invalid(_)) => (StatusCode::UNPROCESSABLE_ENTITY, if_wrong),
        Err(Error::Refused(_)) => (StatusCode::CONFLICT, if_too_late),
        Err(error) => return Err(error.into()),
    };
    typed["error"] = message.into();
    case_page(visit, status, id, typed).await
}

async fn case_page(
    visit: &Visit,
    status: StatusCode,
    id: &str,
    typed: Value,
) -> Result<Response, Problem> {
    let office = &visit.web.office;
    let application = Application::named(&office.database, id).await?;
    let mut page = views::whole(visit, &application).await.map_err(Problem::unavailable)?;
    page["can_reassess"] = application.case.may_reassess().is_ok().into();
    page["takes_transfers"] = office.settings.payments.transfer.is_some().into();
    page["citizen"] = application.citizen.into();
    (page["error"], page["typed"]) = (typed["error"].clone(), typed);
    Ok(visit.page(status, "desk-case.html", page))
}
