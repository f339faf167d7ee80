//! The routes that a clerk's own software calls.

use std::sync::Arc;

use axum::{Json, extract::State};
use jiff::civil::Date;
use lasthop_serve::problem::{JsonBody, Problem, Segment};
use permit_rules::{BillLine, Cents, Decision, DocumentKind, LineKind, Revision};
use serde::Deserialize;

use super::bearers::Clerk;
use crate::{
    model::{
        action::{Action, Despite},
        ids::{ApplicationRef, ParcelId, PaymentOrRefundId},
        principal::Principal,
        proposal::ChangeRequest,
        report::Report,
        transfer::{self, ConfirmationPolicy},
    },
    web::state::ApiHandles,
};

type Answer = Result<Json<Report>, Problem>;

/// Each body may name the `revision` that the clerk has seen.
async fn act(
    handles: &ApiHandles,
    clerk: &Principal,
    id: &ApplicationRef,
    revision: Option<i64>,
    action: Action,
) -> Answer {
    Ok(Json(handles.cases.report(&handles.decisions.act(clerk, id, revision, action).await?)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    decision: Decision,
    detail: Option<String>,
    needs: Option<Vec<DocumentKind>>,
    respond_by: Option<Date>,
    #[serde(default)]
    despite_closure: bool,
    revision: Option<i64>,
}

pub async fn decide(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Verdict { decision, detail, needs, respond_by, despite_closure, revision }): JsonBody<
        Verdict,
    >,
) -> Answer {
    let (detail, needs) = (detail.unwrap_or_default(), needs.unwrap_or_default());
    act(
        &handles,
        &clerk,
        &id,
        revision,
        Action::Decide {
            decision,
            detail,
            needs,
            respond_by,
            despite: Despite::any_if(despite_closure),
        },
    )
    .await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reassessment {
    lines: Vec<Line>,
    detail: String,
    revision: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    description: String,
    amount_minor: Cents,
    refundable: Option<bool>,
    #[serde(default)]
    deposit: bool,
}

pub async fn reassess(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Reassessment { lines, detail: reason, revision }): JsonBody<Reassessment>,
) -> Answer {
    let line = |Line { description, amount_minor, refundable, deposit }| {
        BillLine::new(&description, amount_minor, LineKind::of(refundable.unwrap_or(true), deposit))
    };
    let lines = lines.into_iter().map(line).collect();
    act(&handles, &clerk, &id, revision, Action::Reassess { lines, reason }).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reason {
    detail: String,
    revision: Option<i64>,
}

pub async fn revoke(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Reason { detail: reason, revision }): JsonBody<Reason>,
) -> Answer {
    act(&handles, &clerk, &id, revision, Action::Revoke { reason }).await
}

pub async fn cancel(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Reason { detail: reason, revision }): JsonBody<Reason>,
) -> Answer {
    act(&handles, &clerk, &id, revision, Action::Cancel { reason }).await
}

pub async fn reopen(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Reason { detail: reason, revision }): JsonBody<Reason>,
) -> Answer {
    act(&handles, &clerk, &id, revision, Action::Reopen { reason }).await
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewPlan {
    starts_at: Option<String>,
    ends_at: Option<String>,
    occasion: Option<String>,
    leave_out: Vec<String>,
    parcel_id: Option<ParcelId>,
    attendees: Option<i64>,
    area_m2: Option<f64>,
    revision: Option<i64>,
}

pub async fn change(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(body): JsonBody<NewPlan>,
) -> Answer {
    let NewPlan { starts_at, ends_at, occasion, leave_out, parcel_id, attendees, area_m2, .. } =
        body;
    let revision = Revision { starts_at, ends_at, occasion, leave_out, attendees, area_m2 };
    let request = ChangeRequest { revision, parcel_id };
    Ok(Json(
        handles.cases.report(&handles.changes.make(&clerk, &id, &request, body.revision).await?),
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Struck {
    claim: String,
    detail: String,
    revision: Option<i64>,
}

pub async fn strike(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Struck { claim, detail: reason, revision }): JsonBody<Struck>,
) -> Answer {
    act(&handles, &clerk, &id, revision, Action::Strike { claim, reason }).await
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DepositReturn {
    kept_minor: Cents,
    detail: String,
    revision: Option<i64>,
}

pub async fn return_deposit(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(DepositReturn { kept_minor: kept, detail: reason, revision }): JsonBody<DepositReturn>,
) -> Answer {
    act(&handles, &clerk, &id, revision, Action::ReturnDeposit { kept, reason }).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transfer {
    amount_minor: Cents,
    statement: String,
    value_date: Option<Date>,
    revision: Option<i64>,
    #[serde(default)]
    confirmed: bool,
}

pub async fn record_transfer(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(body): JsonBody<Transfer>,
) -> Answer {
    let Transfer { amount_minor: amount, value_date, revision, .. } = body;
    let (statement, confirmation) = (&body.statement, ConfirmationPolicy::unless(body.confirmed));
    let transfer = transfer::Transfer { amount, statement, value_date, revision, confirmation };
    let recorded = handles.bookkeeping.record_transfer(&clerk, &id, transfer).await?;
    Ok(Json(handles.cases.report(&recorded.or_refuse("`confirmed: true`")?)))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reversal {
    /// The id of the payment or the refund.
    id: PaymentOrRefundId,
    detail: String,
    revision: Option<i64>,
}

pub async fn reverse(
    State(handles): State<Arc<ApiHandles>>,
    Clerk(clerk): Clerk,
    Segment(id): Segment<ApplicationRef>,
    JsonBody(Reversal { id: key, detail, revision }): JsonBody<Reversal>,
) -> Answer {
    Ok(Json(
        handles
            .cases
            .report(&handles.bookkeeping.reverse(&clerk, &id, revision, &key, &detail).await?),
    ))
}
