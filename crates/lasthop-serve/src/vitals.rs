//! Whether a service can do its work, as told to a load balancer and to systemd.

use std::{sync::Arc, time::Duration};

use axum::{Router, http::StatusCode, routing::get};
use lasthop_db::Database;
use tokio_util::sync::CancellationToken;

use crate::problem::Problem;

const TIME_TO_WRITE: Duration = Duration::from_secs(5);

/// Idle workers would not notice that nothing can be stored, so it takes a turn to write as well.
async fn fault(database: &Database) -> Option<String> {
    let turn = async { database.write().await?.commit().await };
    match tokio::time::timeout(TIME_TO_WRITE, turn).await {
        Ok(Ok(())) => {
            database.stuck_worker().map(|queue| format!("the worker for {} is stuck", queue.0))
        }
        Ok(Err(_)) => Some("the database cannot be written to".into()),
        Err(_) => Some(format!("the database gave no turn to write in {TIME_TO_WRITE:?}")),
    }
}

/// `/readyz`. A relay or a source that is down does not count: what is acknowledged then waits.
pub fn routes(database: Arc<Database>) -> Router {
    let ready = async move || match fault(&database).await {
        None => Ok("ready\n"),
        Some(fault) => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, fault)),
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
                Some(fault) => {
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
