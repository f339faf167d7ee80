//! Recording money that went through the bank, and reversing what was recorded by mistake.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde_json::json;

use super::form::{amount_in, current, value_date};
use crate::{
    model::{
        error::Error,
        refund::RefundState,
        transfer::{Asking, Recorded, Transfer},
    },
    store::refunds,
    web::{desk::case::Submitted, views},
};

pub async fn record_transfer(form: Submitted) -> Result<Response, Problem> {
    let [figure, statement, day] =
        ["amount", "statement", "value_date"].map(|name| form.text(name));
    let typed = json!({"form": "transfer", "amount": figure, "statement": statement, "value_date": day, "text": statement});
    let asking =
        if form.text("confirmed").is_empty() { Asking::AboutAnyDoubt } else { Asking::Nothing };
    let recorded = async {
        let (amount, value_date) = (amount_in(&form, &figure).await?, value_date(&form)?);
        let transfer =
            Transfer { amount, statement: &statement, value_date, revision: form.revision, asking };
        let recorded =
            form.visit.web.bookkeeping.record_transfer(&form.clerk, &form.id, transfer).await;
        recorded.map(|recorded| (recorded, amount))
    };
    let outcome = match recorded.await {
        Ok((Recorded::Yes(application), _)) => Ok(*application),
        Ok((Recorded::NotYet(doubts), amount)) => {
            let application = current(&form).await?;
            let mut view = views::whole(&form.visit, &application).await.map_err(Error::from)?;
            (view["doubts"], view["typed"]) = (json!(doubts), typed);
            view["amount"] = application.case.currency().show(amount).into();
            return Ok(form.visit.page(StatusCode::CONFLICT, "desk/money-question.html", view));
        }
        Err(error) => Err(error),
    };
    form.answer(outcome, typed, ["transfer.wrong", "transfer.refused"]).await
}

/// A refund's amount never changes under its id, so the id holds what the button showed.
pub async fn mark_repaid(form: Submitted) -> Result<Response, Problem> {
    let (web, key) = (&form.visit.web, form.text("refund"));
    let is_confirmed = !form.text("confirmed").is_empty();
    let outcome = async {
        let is_meant = |revision| is_confirmed && form.revision == Some(revision);
        let marked = web
            .bookkeeping
            .mark_repaid(&form.clerk, &form.id, &key, value_date(&form)?, is_meant)
            .await;
        match refunds::find(&web.database, &key.as_str().into()).await? {
            // A second click.
            Some(refund) if refund.state == RefundState::Repaid => current(&form).await,
            _ => marked,
        }
    };
    form.answer(
        outcome.await,
        json!({"form": "repaid", "entry": key, "value_date": form.text("value_date")}),
        ["desk-case.refused", "money.no-longer-owed"],
    )
    .await
}

pub async fn reverse(form: Submitted) -> Result<Response, Problem> {
    let (key, reason) = (form.text("entry"), form.text("reason"));
    let outcome = form
        .visit
        .web
        .bookkeeping
        .reverse(&form.clerk, &form.id, form.revision, &key, &reason)
        .await;
    let typed = json!({"form": "reverse", "entry": key, "text": reason});
    form.answer(outcome, typed, ["desk-case.needs-reason", "desk-case.refused"]).await
}
