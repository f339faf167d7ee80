//! The HTTP server of both services.

mod bodies;
mod connections;
mod files;
mod idle;

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use axum::{
    Router,
    body::Body,
    extract::{ConnectInfo, DefaultBodyLimit, Request},
    http::StatusCode,
    middleware,
    routing::get,
};
pub use bodies::hold_until_sent;
use connections::Connections;
use hyper::{
    body::{Body as _, Incoming},
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, sync::watch};
use tokio_util::sync::CancellationToken;
use tower_http::timeout::RequestBodyTimeoutLayer;

use crate::{
    web::pages::Pages,
    web::problem::{LARGEST_BODY, Problem},
    web::rates::network_of,
    web::shares::Shares,
};

/// How long a shutdown waits for open requests.
const GRACE: Duration = Duration::from_secs(5);
/// How long a client may take over its headers, or pause in its body or between requests.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(75);
const LARGEST_HEADERS: usize = 64 << 10;
/// A body that may be longer takes turns with others from the same address.
const SMALL_BODY: u64 = 16 << 10;
const BODIES_PER_ADDRESS: usize = 128;

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("listen: cannot listen on {address}"))
}

/// Adds `/healthz`, the limits and the refusals. With `pages`, a browser gets each refusal as one.
pub fn complete(routes: Router, pages: Option<Arc<Pages>>) -> Router {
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
        .layer(RequestBodyTimeoutLayer::new(CLIENT_TIMEOUT));
    if let Some(pages) = pages {
        routes = routes.layer(middleware::from_fn_with_state(pages, Pages::explain_to_browsers));
    }

    routes
}

pub async fn serve(
    listener: TcpListener,
    routes: Router,
    pages: Option<Arc<Pages>>,
    shutdown: CancellationToken,
) {
    serve_changing(listener, watch::channel(complete(routes, pages)).1, shutdown).await;
}

/// Each request gets the [`complete`] routes as they are then.
pub async fn serve_changing(
    listener: TcpListener,
    routes: watch::Receiver<Router>,
    shutdown: CancellationToken,
) {
    // Not `axum::serve`, which waits for a silent client for ever.
    let mut protocol = http1::Builder::new();
    protocol
        .timer(TokioTimer::new())
        .header_read_timeout(CLIENT_TIMEOUT)
        .max_buf_size(LARGEST_HEADERS);
    let mut connections = Connections::new(files::room_for_connections());
    let (graceful, turns) = (GracefulShutdown::new(), Arc::new(Shares::new(BODIES_PER_ADDRESS)));
    while let Some((socket, peer)) =
        shutdown.run_until_cancelled(connections.accept(&listener)).await
    {
        let (routes, turns, activity) = (routes.clone(), turns.clone(), socket.1.clone());
        let service = service_fn(move |request| {
            let routes = TowerToHyperService::new(routes.borrow().clone());
            let begun = activity
                .begin_request()
                .map(|answering| (answering, routes.call(prepare(request, peer, &turns))));
            async move {
                let (answering, response) = begun.ok_or(io::ErrorKind::ConnectionAborted)?;
                let Ok(response) = response.await;
                io::Result::Ok(hold_until_sent(response, answering))
            }
        });
        let activity = socket.1.clone();
        let serving = protocol.serve_connection(TokioIo::new(socket), service);
        connections.spawn(activity, graceful.watch(serving));
    }
    drop(listener);
    let _ = tokio::time::timeout(GRACE, graceful.shutdown()).await;
}

fn prepare(mut request: Request<Incoming>, peer: SocketAddr, turns: &Shares) -> Request {
    request.extensions_mut().insert(ConnectInfo(peer));
    request.map(|body| match body.size_hint().upper() {
        Some(..=SMALL_BODY) => Body::new(body),
        _ => bodies::read_in_turn(Body::new(body), turns.of(&network_of(peer.ip()))),
    })
}
