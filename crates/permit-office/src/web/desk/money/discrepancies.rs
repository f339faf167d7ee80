//! The page on which a clerk settles money that does not add up.

use std::sync::Arc;

use axum::{
    Form,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use permit_rules::Cents;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    model::{
        discrepancy::{Discrepancy, DiscrepancyId},
        error::Error,
    },
    store::discrepancies,
    web::{
        access::visitors::AtTheDesk, links::back_to, problems::explained, state::DeskHandles,
        views, visit::Visit,
    },
};

#[derive(Serialize, Deserialize)]
pub struct Settlement {
    discrepancy: DiscrepancyId,
    /// The discrepancy's amount, as the page showed it.
    shown: Cents,
    #[serde(default)]
    refund: String,
    reason: String,
}

pub async fn list(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
) -> Result<Response, Problem> {
    page(&handles, &visit, StatusCode::OK, json!({"typed": null})).await
}

async fn page(
    handles: &DeskHandles,
    visit: &Visit,
    status: StatusCode,
    mut view: Value,
) -> Result<Response, Problem> {
    let all = discrepancies::all(&handles.database).await.map_err(Problem::unavailable)?;
    view["discrepancies"] = all.iter().map(|it| views::discrepancy(visit, it)).collect();
    Ok(visit.page(status, "desk/discrepancies.html", view))
}

pub async fn settle(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Form(typed): Form<Settlement>,
) -> Result<Response, Problem> {
    let outcome = async {
        // After a second click the discrepancy is off the list already.
        let Some(listed) = discrepancies::find(&handles.database, &typed.discrepancy).await? else {
            return Ok(());
        };
        let to_send = match typed.refund.trim() {
            "" => Cents::ZERO,
            figure => listed.currency.read(figure).map_err(Error::Invalid)?,
        };
        let shown = Discrepancy { amount_minor: typed.shown, ..listed };
        handles.bookkeeping.settle_discrepancy(&clerk, &shown, to_send, &typed.reason).await
    };
    let Err(error) = outcome.await else {
        return Ok(back_to(&visit.shared, "/desk/discrepancies").into_response());
    };
    let (status, reasons) = explained(&visit, error)?;
    page(&handles, &visit, status, json!({"typed": typed, "reasons": reasons})).await
}
