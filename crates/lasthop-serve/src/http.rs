use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use axum::{Router, extract::DefaultBodyLimit, http::StatusCode, routing::get, serve::ListenerExt};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::problem::{LARGEST_BODY, Problem};

/// How long a shutdown waits for open requests.
const GRACE: Duration = Duration::from_secs(5);

pub async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).await.with_context(|| format!("listen: cannot listen on {address}"))
}

/// Serves `routes` and `/healthz` until `shutdown`.
pub async fn serve(listener: TcpListener, routes: Router, shutdown: CancellationToken) {
    let routes = routes
        .route("/healthz", get("ok\n"))
        .fallback(async || Problem::not_found("there is no such route"))
        .method_not_allowed_fallback(async || {
            Problem::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route takes only the methods in the Allow header",
            )
        })
        .layer(DefaultBodyLimit::max(LARGEST_BODY));
    // Without it, a reply written in two parts waits 40 ms for an acknowledgement.
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));

    let server =
        axum::serve(listener, routes).with_graceful_shutdown(shutdown.clone().cancelled_owned());
    let out_of_patience = async {
        shutdown.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        _never_an_error = server => {}
        () = out_of_patience => {}
    }
}
