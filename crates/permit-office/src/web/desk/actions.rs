//! Deciding, revoking, cancelling, reopening, and striking out a claim.

use axum::response::Response;
use lasthop_serve::problem::Problem;
use permit_rules::{Decision, refusal};
use serde_json::json;

use super::case::Submitted;
use crate::model::{
    action::{Action, Despite},
    error::Error,
    ids::BookingId,
};

pub async fn decide(form: Submitted) -> Result<Response, Problem> {
    let decision =
        serde_json::from_value(form.text("decision").into()).map_err(Problem::invalid)?;
    let (detail, date) = (form.text("detail"), form.text("respond_by"));
    let ticked = Vec::from_iter(form.all("needs"));
    let typed = json!({"form": "decision", "decision": decision, "text": detail, "needs": ticked, "respond_by": date});

    let outcome = async {
        // The boxes and the date stay filled in when a clerk changes their mind.
        let asks = decision == Decision::MoreInfo;
        let needs = ticked.iter().filter(|_| asks).map(|&kind| kind.to_owned().into()).collect();
        let date = Some(date.trim()).filter(|date| asks && !date.is_empty());
        let respond_by = date
            .map(str::parse)
            .transpose()
            .map_err(|_| Error::Invalid(refusal!("refusal.unreadable-date")))?;
        let despite =
            Despite::These(form.text("despite").split_whitespace().map(BookingId::from).collect());
        form.act(Action::Decide { decision, detail, needs, respond_by, despite }).await
    };
    let if_wrong = match form.text("detail").trim() {
        "" => "desk-case.needs-reason",
        _ => "desk-case.wrong",
    };
    form.answer(outcome.await, typed, [if_wrong, "desk-case.not-decided"]).await
}

pub async fn revoke(form: Submitted) -> Result<Response, Problem> {
    with_a_reason(form, "revoke", |reason| Action::Revoke { reason }).await
}

pub async fn cancel(form: Submitted) -> Result<Response, Problem> {
    with_a_reason(form, "cancel", |reason| Action::Cancel { reason }).await
}

pub async fn reopen(form: Submitted) -> Result<Response, Problem> {
    with_a_reason(form, "reopen", |reason| Action::Reopen { reason }).await
}

pub async fn strike(form: Submitted) -> Result<Response, Problem> {
    let claim = form.text("claim");
    with_a_reason(form, "strike", |reason| Action::Strike { claim, reason }).await
}

async fn with_a_reason(
    form: Submitted,
    name: &str,
    action: impl FnOnce(String) -> Action,
) -> Result<Response, Problem> {
    let reason = form.text("reason");
    let typed = json!({"form": name, "text": reason});
    let outcome = form.act(action(reason)).await;
    form.answer(outcome, typed, ["desk-case.needs-reason", "desk-case.refused"]).await
}
