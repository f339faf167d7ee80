//! Reassessing the fees, returning a deposit, and recording money that went through the bank.

use axum::{Router, response::Response, routing::post};
use lasthop_serve::problem::Problem;
use permit_rules::{BillLine, Cents, LineKind};
use serde::Serialize;
use serde_json::json;

use super::case::Submitted;
use crate::{applications::Application, decisions::Action, error::Error, web::Web};

#[derive(Serialize)]
struct Row {
    description: String,
    figure: String,
    kind: LineKind,
}

pub fn routes() -> Router<Web> {
    Router::new()
        .route("/desk/{id}/deposit", post(return_deposit))
        .route("/desk/{id}/fees", post(reassess))
        .route("/desk/{id}/repaid", post(mark_repaid))
        .route("/desk/{id}/transfer", post(record_transfer))
}

/// Each row has a `description`, and then its `amount` and its `kind`.
pub async fn reassess(form: Submitted) -> Result<Response, Problem> {
    let mut rows = Vec::<Row>::new();
    for (name, value) in form.fields.iter().cloned() {
        match (name.as_str(), rows.last_mut()) {
            ("description", _) => rows.push(Row {
                description: value,
                figure: String::new(),
                kind: LineKind::Refundable,
            }),
            ("amount", Some(row)) => row.figure = value,
            ("kind", Some(row)) => {
                row.kind = serde_json::from_value(value.into()).map_err(Problem::invalid)?;
            }
            _ => {}
        }
    }
    rows.retain(|row| !(row.description.trim().is_empty() && row.figure.trim().is_empty()));
    let reason = form.text("reason");
    let typed = json!({"form": "fees", "lines": rows, "text": reason});
    let outcome = async {
        let currency = as_shown(&form).await?.case.currency();
        let line = |Row { description, figure, kind }| {
            let amount = currency.read(&figure).map_err(Error::Invalid)?;
            Ok(BillLine { description: description.trim().into(), amount, kind })
        };
        let lines = rows.into_iter().map(line).collect::<Result<_, Error>>()?;
        form.act(Action::Reassess { lines, reason }).await
    };
    form.answer(outcome.await, typed, ["reassess.wrong", "reassess.too-late"]).await
}

pub async fn return_deposit(form: Submitted) -> Result<Response, Problem> {
    let (figure, reason) = (form.text("kept"), form.text("reason"));
    let typed = json!({"form": "deposit", "amount": figure, "text": reason});
    let outcome = async {
        let kept = match figure.trim() {
            "" => Cents::ZERO,
            figure => amount_in(&form, figure).await?,
        };
        form.act(Action::ReturnDeposit { kept, reason }).await
    };
    form.answer(outcome.await, typed, ["deposit.wrong", "desk-case.refused"]).await
}

pub async fn record_transfer(form: Submitted) -> Result<Response, Problem> {
    let (figure, statement) = (form.text("amount"), form.text("statement"));
    let typed = json!({"form": "transfer", "amount": figure, "statement": statement});
    let outcome = async {
        let amount = amount_in(&form, &figure).await?;
        form.visit.web.office.record_transfer(&form.clerk, &form.id, amount, &statement).await
    };
    form.answer(outcome.await, typed, ["transfer.wrong", "transfer.refused"]).await
}

pub async fn mark_repaid(form: Submitted) -> Result<Response, Problem> {
    let office = &form.visit.web.office;
    let outcome = office.mark_repaid(&form.clerk, &form.id, &form.text("refund")).await;
    form.answer(outcome, json!({"form": "repaid"}), ["desk-case.refused"; 2]).await
}

async fn amount_in(form: &Submitted, figure: &str) -> Result<Cents, Error> {
    as_shown(form).await?.case.currency().read(figure).map_err(Error::Invalid)
}

async fn as_shown(form: &Submitted) -> Result<Application, Error> {
    let application = Application::named(&form.visit.web.office.database, &form.id).await?;
    if form.revision.is_some_and(|shown| shown != application.revision) {
        return Err(Error::Stale);
    }
    Ok(application)
}
