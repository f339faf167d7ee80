use std::{sync::Arc, time::Duration};

use anyhow::Result;
use axum::{Router, extract::Request, middleware};
use rmcp::{
    ServiceExt,
    transport::{
        StreamableHttpServerConfig, StreamableHttpService, stdio,
        streamable_http_server::session::local::LocalSessionManager,
    },
};
use tokio_util::sync::CancellationToken;

use super::{
    Server,
    admission::{self, Admission},
    browsers,
    legacy_sessions::{self, Sessions},
    open_sessions::OpenSessions,
    outages,
};
use crate::{principals::Principal, web::Caller};

pub fn routes(server: Server, shutdown: CancellationToken) -> Router {
    let office = server.office.clone();
    let settings = &office.settings;
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_cancellation_token(shutdown)
        .with_allowed_origins(browsers::exact_origins(settings))
        // A page that rebinds a name to us still has no bearer token, and proxies rewrite `Host`.
        .disable_allowed_hosts();
    let mut manager = LocalSessionManager::default();
    // rmcp would keep every answer for a minute, however many there are, in case it is asked again.
    manager.session_config.completed_cache_ttl = Duration::ZERO;
    let manager = Arc::new(manager);
    let sessions = Sessions::new(OpenSessions::new(manager.clone(), &settings.limits));
    let admission = Admission::new(settings.limits.requests_at_once);
    let service = StreamableHttpService::new(
        move || Ok(Server { subscriptions: Default::default(), ..server.clone() }),
        manager,
        config,
    );

    let name_the_caller = async |Caller(caller): Caller, mut request: Request| {
        request.extensions_mut().insert(caller);
        request
    };
    Router::new()
        .route_service("/mcp", service)
        .route_layer(middleware::from_fn(outages::answer_503))
        .route_layer(middleware::from_fn_with_state(sessions, legacy_sessions::keep_to_caller))
        .route_layer(middleware::from_fn_with_state(admission, admission::admit))
        .route_layer(middleware::map_request_with_state(office.clone(), name_the_caller))
        .route_layer(browsers::cors(settings))
        .merge(browsers::metadata_preflights())
}

/// Serves one caller on stdin and stdout, until stdin closes.
pub async fn serve_stdio(server: Server, caller: Principal) -> Result<()> {
    Server { fixed_caller: Some(caller), ..server }.serve(stdio()).await?.waiting().await?;
    Ok(())
}
