//! What a clerk does for a citizen who is at the counter: their yes to the fees, their cash, their slip.

use axum::{http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde_json::json;

use super::{
    case::Submitted,
    letter::for_the_citizen,
    money::form::{amount_in, current},
};
use crate::{
    model::{error::Error, history::Consent, principal::Citizen},
    payments,
};

pub async fn record_consent(form: Submitted) -> Result<Response, Problem> {
    let version = form.text("bill_version").parse().map_err(Problem::invalid)?;
    let outcome = async {
        let application = current(&form).await?;
        let citizen = Citizen::named(&application.citizen)?.helped_by(form.clerk.clone());
        let agreed = form
            .handles
            .applications
            .consent(&citizen, &application.id, version, Consent::Counter)
            .await;
        // After a second click they have agreed already, which is no error.
        let now = current(&form).await?;
        if now.case.bill_to_pay().is_ok_and(|bill| bill.version == version) {
            Ok(now)
        } else {
            agreed
        }
    };
    form.answer(outcome.await, json!({"form": "consent"}), ["desk-case.refused"; 2]).await
}

pub async fn record_cash(form: Submitted) -> Result<Response, Problem> {
    let revision = form.revision.ok_or_else(|| Problem::invalid("the revision is missing"))?;
    let figure = form.text("amount");
    let outcome = async {
        let amount = amount_in(&form, &figure).await?;
        payments::record_cash(&form.handles.bookkeeping, &form.clerk, &form.id, revision, amount)
            .await
    };
    form.answer(
        outcome.await,
        json!({"form": "cash", "amount": figure}),
        ["counter.wrong-cash", "desk-case.refused"],
    )
    .await
}

pub async fn print_slip(form: Submitted) -> Result<Response, Problem> {
    let Submitted { handles, visit, .. } = &form;
    let (application, code) = match handles.slips.issue(&form.id).await {
        Ok(issued) => issued,
        Err(error) => {
            return form
                .answer(Err(error), json!({"form": "slip"}), ["desk-case.refused"; 2])
                .await;
        }
    };
    let theirs = for_the_citizen(handles, visit, &application).await?;
    let mut view = handles.views.whole(&theirs, &application).await.map_err(Error::from)?;
    (view["code"], view["claim_url"]) =
        (code.reveal().into(), visit.shared.public_url.join("/claim").into());
    view["today"] = theirs.date(visit.shared.clock.now()).into();
    view["their_language"] = theirs.language.into();
    Ok(visit.page(StatusCode::OK, "desk/slip.html", view))
}
