//! The receipt for a bill that is paid, as a page to print.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use permit_rules::{Cents, Vat};
use serde_json::json;

use crate::web::{access::visitors::Own, state::CitizenHandles, views, visit::Visit};

pub async fn show(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    let mut view = handles.views.whole(&visit, &application).await.map_err(Problem::unavailable)?;
    let Some(bill) = application.paid_bill().filter(|_| view["bill"]["missing"].is_null()) else {
        return Ok(visit.say(StatusCode::NOT_FOUND, "no-receipt"));
    };
    let written = |amount| visit.amount(bill.currency.of(amount));
    let rate = |(vat, gross): (Vat, Cents)| {
        let percent = vat.rate(visit.language());
        json!({"percent": percent, "net": written(gross - vat.amount), "vat": written(vat.amount)})
    };
    (view["bill"], view["vat"]) =
        (views::bill(&visit, bill), bill.vat().into_iter().map(rate).collect());
    view["vat_id"] = json!(handles.catalogue.town.vat_id);
    view["today"] = visit.date(visit.shared.clock.now()).into();
    Ok(visit.page(StatusCode::OK, "receipt.html", view))
}
