use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::{
    Router,
    extract::{ConnectInfo, DefaultBodyLimit},
    http::StatusCode,
    middleware,
    routing::get,
    serve::Listener,
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, task::JoinSet};
use tokio_util::sync::CancellationToken;
use tower_http::{add_extension::AddExtension, timeout::RequestBodyTimeoutLayer};

use crate::{
    pages::Pages,
    problem::{LARGEST_BODY, Problem},
};

/// How long a shutdown waits for open requests.
const GRACE: Duration = Duration::from_secs(5);
/// How long a client may take over its headers, or pause in its body or between requests.
const PATIENCE: Duration = Duration::from_secs(75);

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("listen: cannot listen on {address}"))
}

/// Serves `routes` and `/healthz` until `shutdown`. With `pages`, a browser gets each refusal as one.
pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    pages: Option<Arc<Pages>>,
    shutdown: CancellationToken,
) {
    let mut routes = routes
        .route("/healthz", get("ok\n"))
        .fallback(async || Problem::not_found("there is no such route"))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route takes only the methods in the Allow header",
            )
        })
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(RequestBodyTimeoutLayer::new(PATIENCE));
    if let Some(pages) = pages {
        routes = routes.layer(middleware::from_fn_with_state(pages, Pages::explain_to_browsers));
    }

    // Not `axum::serve`, which waits for a silent client for ever.
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    let (graceful, mut connections) = (GracefulShutdown::new(), JoinSet::new());
    while let Some((socket, peer)) =
        shutdown.run_until_cancelled(Listener::accept(&mut listener)).await
    {
        // Without it, a reply written in two parts waits 40 ms for an acknowledgement.
        drop(socket.set_nodelay(true));
        let service =
            TowerToHyperService::new(AddExtension::new(routes.clone(), ConnectInfo(peer)));
        connections.spawn(graceful.watch(protocol.serve_connection(TokioIo::new(socket), service)));
        while connections.try_join_next().is_some() {}
    }
    drop(listener);
    let _ = tokio::time::timeout(GRACE, graceful.shutdown()).await;
}
