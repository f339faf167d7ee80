//! The routes that a watcher calls.

use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use lasthop_serve::problem::{JsonBody, Problem};
use lasthop_wire::handoff::{Grant, Receipt, ReceiptAnswer, Redemption};

use super::bearers::Watcher;
use crate::{Office, tickets::Unredeemed};

pub async fn redeem(
    State(office): State<Arc<Office>>,
    Watcher(watcher): Watcher,
    JsonBody(redemption): JsonBody<Redemption>,
) -> Result<Json<Grant>, Problem> {
    office.redeem(&watcher, redemption).await.map(Json).map_err(|fault| match fault {
        Unredeemed::Unknown => Problem::new(StatusCode::GONE, fault),
        Unredeemed::Taken => Problem::new(StatusCode::CONFLICT, fault),
        Unredeemed::Database(_) => Problem::unavailable(fault),
    })
}

pub async fn receipt(
    State(office): State<Arc<Office>>,
    Watcher(watcher): Watcher,
    JsonBody(receipt): JsonBody<Receipt>,
) -> Result<Json<ReceiptAnswer>, Problem> {
    let answer = office.record_receipt(&watcher, &receipt).await.map_err(Problem::unavailable)?;
    answer
        .map(Json)
        .ok_or_else(|| Problem::invalid("event_id: this office has raised no such event"))
}
