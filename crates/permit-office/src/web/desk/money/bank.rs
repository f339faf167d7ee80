//! Recording money that went through the bank, and reversing what was recorded by mistake.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde_json::{Value, json};

use super::form::{amount_in, current, value_date};
use crate::{
    model::{
        error::Error,
        ids::{PaymentOrRefundId, RefundId},
        refund::RefundState,
        transfer::{ConfirmationPolicy, Recorded, Transfer, TransferWarning},
    },
    store::refunds,
    web::{desk::case::Submitted, visit::Visit},
};

pub async fn record_transfer(form: Submitted) -> Result<Response, Problem> {
    let [figure, statement, day] =
        ["amount", "statement", "value_date"].map(|name| form.text(name));
    let typed = json!({"form": "transfer", "amount": figure, "statement": statement, "value_date": day, "text": statement});
    let confirmation = if form.text("confirmed").is_empty() {
        ConfirmationPolicy::OnAnyWarning
    } else {
        ConfirmationPolicy::Confirmed
    };
    let recorded = async {
        let (amount, value_date) = (amount_in(&form, &figure).await?, value_date(&form)?);
        let transfer = Transfer {
            amount,
            statement: &statement,
            value_date,
            revision: form.revision,
            confirmation,
        };
        let recorded =
            form.handles.bookkeeping.record_transfer(&form.clerk, &form.id, transfer).await;
        recorded.map(|recorded| (recorded, amount))
    };
    let outcome = match recorded.await {
        Ok((Recorded::Yes(application), _)) => Ok(*application),
        Ok((Recorded::NotYet(warnings), amount)) => {
            let application = current(&form).await?;
            let mut view =
                form.handles.views.whole(&form.visit, &application).await.map_err(Error::from)?;
            (view["doubts"], view["typed"]) =
                (warnings.into_iter().map(|it| doubt(&form.visit, it)).collect(), typed);
            view["amount"] = form.visit.amount(application.case.currency().of(amount)).into();
            return Ok(form.visit.page(StatusCode::CONFLICT, "desk/money-question.html", view));
        }
        Err(error) => Err(error),
    };
    form.answer(outcome, typed, ["transfer.wrong", "transfer.refused"]).await
}

fn doubt(visit: &Visit, warning: TransferWarning) -> Value {
    let name = warning.to_string();
    let (amount, reference) = match warning {
        TransferWarning::Changed | TransferWarning::Twin => return json!({"doubt": name}),
        TransferWarning::Shared { reference, amount } => (amount, reference),
        TransferWarning::Ended { amount }
        | TransferWarning::Closed { amount }
        | TransferWarning::Surplus { amount }
        | TransferWarning::Short { amount } => (amount, String::new()),
    };
    json!({"doubt": name, "amount": visit.amount(amount), "reference": reference})
}

/// A refund's amount never changes under its id, so the id alone confirms the amount on the button.
pub async fn mark_repaid(form: Submitted) -> Result<Response, Problem> {
    let key = RefundId::from(form.text("refund"));
    let is_confirmed = !form.text("confirmed").is_empty();
    let outcome = async {
        let is_meant = |revision| is_confirmed && form.revision == Some(revision);
        let marked = form
            .handles
            .bookkeeping
            .mark_repaid(&form.clerk, &form.id, &key, value_date(&form)?, is_meant)
            .await;
        match refunds::find(&form.handles.database, &key).await? {
            // After a second click the refund is repaid already, which is no error.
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
    let (key, reason) = (PaymentOrRefundId::from(form.text("entry")), form.text("reason"));
    let outcome =
        form.handles.bookkeeping.reverse(&form.clerk, &form.id, form.revision, &key, &reason).await;
    let typed = json!({"form": "reverse", "entry": key, "text": reason});
    form.answer(outcome, typed, ["desk-case.needs-reason", "desk-case.refused"]).await
}
