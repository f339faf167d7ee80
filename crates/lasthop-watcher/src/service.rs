use std::sync::Arc;

use anyhow::Result;
use lasthop_db::{Clock, Worker};
use lasthop_serve::{http, sweeps};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{Config, outbox::Outbox, subscriptions::Checks, watcher::Watcher, web};

const EVERY_SECOND: &str = "* * * * * *";

/// Runs the watcher until `shutdown`: the API, the webhook receiver, subscriptions and the outbox.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
) -> Result<()> {
    let watcher = Arc::new(Watcher::open(config, clock.clone()).await?);
    let checks = Worker::new(Checks(watcher.clone()), watcher.database.clone(), clock.clone());
    let outbox =
        Worker::new(Outbox::open(watcher.clone()).await?, watcher.database.clone(), clock.clone());
    let started = clock.now();
    tracing::info!(address = %listener.local_addr()?, "the watcher is listening");

    let queue_checks = || watcher.queue_due_checks(started, clock.now());
    let (swept, ..) = tokio::join!(
        sweeps::run("refresh", EVERY_SECOND, shutdown.clone(), queue_checks),
        checks.run(shutdown.clone()),
        outbox.run(shutdown.clone()),
        http::serve(listener, web::routes(watcher.clone()), shutdown.clone()),
    );
    watcher.database.close().await;
    swept
}
