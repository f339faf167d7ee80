//! The desk's forms about money.

mod bank;
mod discrepancies;
mod fees;
pub mod form;

use axum::{
    Router,
    routing::{get, post},
};

use crate::web::state::Web;

pub fn routes() -> Router<Web> {
    Router::new()
        .route("/desk/{id}/deposit", post(fees::return_deposit))
        .route("/desk/{id}/fees", post(fees::reassess))
        .route("/desk/{id}/repaid", post(bank::mark_repaid))
        .route("/desk/{id}/reverse", post(bank::reverse))
        .route("/desk/{id}/transfer", post(bank::record_transfer))
        .route("/desk/discrepancies", get(discrepancies::list).post(discrepancies::settle))
}
