//! Reassessing the fees, and returning a deposit.

use axum::response::Response;
use lasthop_serve::problem::Problem;
use permit_rules::{Bill, BillLine, Cents, LineKind};
use serde::Serialize;
use serde_json::json;

use super::form::{amount_in, current};
use crate::{
    model::{action::Action, error::Error},
    web::desk::case::Submitted,
};

#[derive(Serialize)]
struct Row {
    description: String,
    figure: String,
    kind: LineKind,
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
    let currency = current(&form).await?.case.currency();
    let line = |Row { description, figure, kind }: &Row| {
        let amount = currency.read_signed(figure).map_err(Error::Invalid)?;
        Ok(BillLine::new(description, amount, *kind))
    };
    let outcome = match rows.iter().map(line).collect::<Result<_, Error>>() {
        Ok(lines) => form.act(Action::Reassess { lines, reason: reason.clone() }).await,
        Err(error) => Err(error),
    };
    // If the form is shown again, it applies to the current bill. So its rows must include any
    // change that a colleague has made meanwhile.
    let (now, mut replaced) = (current(&form).await?, Vec::new());
    if let Ok(bill) = now.case.bill()
        && form.revision.is_some_and(|shown| shown != now.revision)
    {
        let shown = hex::decode(form.text("shown_lines")).unwrap_or_default();
        let shown: Vec<BillLine> = serde_json::from_slice(&shown).unwrap_or_default();
        replaced = merge(&mut rows, &shown, bill);
    }
    let typed = json!({"form": "fees", "lines": rows, "replaced": replaced, "text": reason});
    form.answer(outcome, typed, ["reassess.wrong", "reassess.too-late"]).await
}

/// Applies the differences between `shown` and `bill` to `rows`. Gives the clerk's own edits that
/// were overwritten.
fn merge(rows: &mut Vec<Row>, shown: &[BillLine], bill: &Bill) -> Vec<Row> {
    let is_among = |lines: &[BillLine], row: &Row| {
        lines.iter().any(|line| {
            (line.description.as_str(), line.kind) == (row.description.trim(), row.kind)
                && bill.currency.read_signed(&row.figure) == Ok(line.amount)
        })
    };
    let added = Vec::from_iter(bill.lines.iter().filter(|line| !shown.contains(line)));
    let changed =
        || added.iter().copied().chain(shown.iter().filter(|line| !bill.lines.contains(line)));
    let is_changed =
        |row: &mut Row| changed().any(|line| line.description == row.description.trim());
    let mut replaced = Vec::from_iter(rows.extract_if(.., is_changed));
    replaced.retain(|row| !is_among(shown, row) && !is_among(&bill.lines, row));
    rows.extend(added.iter().map(|line| Row {
        description: line.description.clone(),
        figure: bill.currency.figure(line.amount),
        kind: line.kind,
    }));
    replaced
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
