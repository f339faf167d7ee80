//! rmcp's service, inside our own middleware.

use std::{sync::Arc, time::Duration};

use axum::{Router, middleware};
use rmcp::transport::{
    StreamableHttpServerConfig, StreamableHttpService,
    streamable_http_server::session::local::LocalSessionManager,
};
use tokio_util::sync::CancellationToken;

use super::{
    admission::{self, Admission},
    browsers,
    legacy_sessions::{self, Sessions},
    open_sessions::OpenSessions,
    settings::HttpOptions,
};
use crate::mcp::{outages, server::Server};

/// `authenticate` adds the layer that refuses a request or puts its `Principal` in its extensions.
pub fn routes(
    server: Server,
    options: HttpOptions<'_>,
    authenticate: impl FnOnce(Router) -> Router,
    shutdown: CancellationToken,
) -> Router {
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_cancellation_token(shutdown)
        .with_allowed_origins(browsers::exact_origins(&options))
        // A page that rebinds a name to us still has no bearer token, and proxies rewrite `Host`.
        .disable_allowed_hosts();
    let mut manager = LocalSessionManager::default();
    // rmcp would keep every answer for a minute, however many there are, in case it is asked again.
    manager.session_config.completed_cache_ttl = Duration::ZERO;
    let manager = Arc::new(manager);
    let sessions = Sessions::new(OpenSessions::new(manager.clone(), &options));
    let admission = Admission::new(options.requests_at_once);
    let service = StreamableHttpService::new(move || Ok(server.for_session()), manager, config);

    let for_a_known_caller = Router::new()
        .route_service("/mcp", service)
        .route_layer(middleware::from_fn(outages::answer_503))
        .route_layer(middleware::from_fn_with_state(sessions, legacy_sessions::keep_to_caller))
        .route_layer(middleware::from_fn_with_state(admission, admission::admit));
    authenticate(for_a_known_caller).route_layer(browsers::cors(options.settings))
}
