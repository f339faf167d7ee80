//! The clerks' pages.

mod actions;
mod bookings;
mod case;
mod citizens;
mod clashes;
mod clerks;
mod counter;
mod letter;
mod lists;
mod money;
mod months;
mod outline;
mod parcels;

use axum::{
    Router,
    http::StatusCode,
    response::Response,
    routing::{get, post},
};
use lasthop_serve::pages::asset;
use serde_json::json;

use super::{access::visitors::AtTheDesk, files::downloads, state::Web, visit::Visit};

pub fn routes() -> Router<Web> {
    let style = asset("text/css; charset=utf-8", include_str!("../../../pages/desk/desk.css"));
    Router::new()
        .route("/desk", get(lists::queue))
        .route("/desk.css", get(style))
        .route("/desk/citizens", get(citizens::show).post(citizens::erase))
        .route("/desk/clerks", get(clerks::list).post(clerks::remove))
        .route("/desk/export", get(export))
        .route("/desk/unseen", get(lists::unseen))
        .route("/desk/{id}", get(case::show).post(actions::decide))
        .route("/desk/{id}/cancel", post(actions::cancel))
        .route("/desk/{id}/cash", post(counter::record_cash))
        .route("/desk/{id}/consent", post(counter::record_consent))
        .route("/desk/{id}/slip", post(counter::print_slip))
        .route("/desk/{id}/documents/{revision}", get(downloads::at_the_desk))
        .route("/desk/{id}/letter", get(letter::show).post(letter::record))
        .route("/desk/{id}/reopen", post(actions::reopen))
        .route("/desk/{id}/revoke", post(actions::revoke))
        .route("/desk/{id}/strike", post(actions::strike))
        .merge(money::routes())
        .merge(parcels::routes())
}

async fn export(visit: Visit, _: AtTheDesk) -> Response {
    visit.page(StatusCode::OK, "desk/export.html", json!({}))
}
