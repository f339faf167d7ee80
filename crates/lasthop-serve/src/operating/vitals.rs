//! Whether a service can do its work, as told to a load balancer and to systemd.

use std::{sync::Arc, time::Duration};

use axum::{Router, http::StatusCode, routing::get};
use lasthop_db::{Database, Error};
use tokio_util::sync::CancellationToken;

use crate::web::problem::Problem;

const TIME_TO_WRITE: Duration = Duration::from_secs(5);

struct Fault {
    detail: String,
    /// Not if the database refuses: the service recovers from that by itself. After its files were
    /// deleted, a restart would even begin an empty one.
    needs_restart: bool,
}

/// Idle workers would not notice that nothing can be stored, so it writes as well.
async fn fault(database: &Database) -> Option<Fault> {
    let (detail, needs_restart) = match tokio::time::timeout(TIME_TO_WRITE, database.probe()).await
    {
        Ok(Ok(())) => (format!("the worker for {} is stuck", database.stuck_worker()?), true),
        Ok(Err(error @ Error::Closed)) => (error.to_string(), true),
        Ok(Err(error @ (Error::Displaced | Error::Shrunken | Error::ReadOnly))) => {
            (error.to_string(), false)
        }
        // An engine's own words may name a path or a host.
        Ok(Err(_)) => ("the database cannot be written to".into(), false),
        Err(_) => (format!("the database gave no turn to write in {TIME_TO_WRITE:?}"), true),
    };
    Some(Fault { detail, needs_restart })
}

/// `/readyz`. A relay or a source that is down does not count: what is acknowledged then waits.
pub fn routes(database: Arc<Database>) -> Router {
    let ready = async move || match fault(&database).await {
        None => Ok("ready\n"),
        Some(fault) => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, fault.detail)),
    };
    Router::new().route("/readyz", get(ready))
}

/// Does nothing unless systemd has started us.
#[cfg(unix)]
pub async fn keep_systemd_informed(database: &Database, shutdown: CancellationToken) {
    use sd_notify::NotifyState::{Ready, Status, Stopping, Watchdog};

    let tell = |states: &[sd_notify::NotifyState]| {
        if let Err(error) = sd_notify::notify(states) {
            tracing::warn!(%error, "cannot notify systemd");
        }
    };
    tell(&[Ready]);
    let feeding = async {
        let Some(patience) = sd_notify::watchdog_enabled() else { return };
        loop {
            match fault(database).await {
                None => tell(&[Watchdog, Status("working")]),
                Some(Fault { detail, needs_restart: false }) => tell(&[Watchdog, Status(&detail)]),
                Some(Fault { detail: fault, needs_restart: true }) => {
                    tracing::error!(fault, "not feeding the watchdog");
                    tell(&[Status(&fault)]);
                }
            }
            tokio::time::sleep(patience / 4).await;
        }
    };
    shutdown.run_until_cancelled(feeding).await;
    shutdown.cancelled().await;
    tell(&[Stopping]);
}

#[cfg(not(unix))]
pub async fn keep_systemd_informed(_: &Database, _: CancellationToken) {}
