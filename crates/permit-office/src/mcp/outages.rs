//! A call that fails for want of the database. rmcp would answer 200 with the error inside, which
//! a proxy or a monitor takes for success.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use axum::{extract::Request, http::StatusCode, middleware::Next, response::Response};
use rmcp::ErrorData;

use super::context::{Context, http_request};

const MESSAGE: &str = "the office cannot use its database just now: try again";

#[derive(Clone, Default)]
struct OutageFlag(Arc<AtomicBool>);

pub fn unavailable(cause: &lasthop_db::Error) -> ErrorData {
    tracing::error!(%cause, "an MCP request failed");
    ErrorData::internal_error(MESSAGE, None)
}

/// Tells [`answer_503`] whether this error is an outage.
pub fn note(error: &ErrorData, context: &Context) {
    let flag = http_request(context).and_then(|parts| parts.extensions.get());
    if let Some(OutageFlag(outage)) = flag {
        outage.store(error.message == MESSAGE, Ordering::Relaxed);
    }
}

/// Too late for a legacy session, whose stream has begun before the call is handled.
pub async fn answer_503(mut request: Request, next: Next) -> Response {
    let flag = OutageFlag::default();
    request.extensions_mut().insert(flag.clone());
    let mut response = next.run(request).await;
    if flag.0.load(Ordering::Relaxed) {
        *response.status_mut() = StatusCode::SERVICE_UNAVAILABLE;
    }
    response
}
