//! The routes that a watcher calls.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_serve::problem::{JsonBody, Problem};
use lasthop_wire::handoff::{Grant, Receipt, ReceiptAnswer, Redemption};

use super::bearers::Watcher;
use crate::{model::ticket::RedeemError, web::state::ApiHandles};

pub async fn redeem(
    State(handles): State<Arc<ApiHandles>>,
    Watcher(watcher): Watcher,
    JsonBody(redemption): JsonBody<Redemption>,
) -> Result<Json<Grant>, Problem> {
    handles.tickets.redeem(&watcher, redemption).await.map(Json).map_err(|fault| match fault {
        RedeemError::Unknown => Problem::new(StatusCode::GONE, fault),
        RedeemError::Taken => Problem::new(StatusCode::CONFLICT, fault),
        RedeemError::Database(_) => Problem::unavailable(fault),
    })
}

pub async fn receipt(
    State(handles): State<Arc<ApiHandles>>,
    Watcher(watcher): Watcher,
    JsonBody(receipt): JsonBody<Receipt>,
) -> Result<Json<ReceiptAnswer>, Problem> {
    let answer = handles.receipts.record(&watcher, &receipt).await.map_err(Problem::unavailable)?;
    answer
        .map(Json)
        .ok_or_else(|| Problem::invalid("event_id: this office has raised no such event"))
}
