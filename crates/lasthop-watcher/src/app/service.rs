//! `lasthop serve`: one listener, and a generation for each version of the config.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use lasthop_db::{Clock, keep_time};
use lasthop_serve::{http, vitals};
use tokio::{
    net::TcpListener,
    sync::{Notify, watch},
    task::JoinSet,
};
use tokio_util::sync::CancellationToken;

use super::{
    config::Config,
    generation::Generation,
    parts::{self, Parts},
    reload::Reloads,
    wiring,
};
use crate::store::waits::WAITS;

/// Runs the watcher until `shutdown`: the API, `/mcp`, the webhook receiver, subscriptions and the outbox.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
) -> Result<()> {
    serve_and_reload(config, listener, clock, shutdown, Arc::default()).await
}

/// `reload` has it read the config again, whether or not that has changed.
pub async fn serve_and_reload(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
    reload: Arc<Notify>,
) -> Result<()> {
    let (senders, reloads) = (config.senders()?, Reloads::of(&config, reload));
    let mut parts = parts::open(config, clock.clone()).await?;
    let (database, _no_stream_outlives_it) =
        (parts.database.clone(), parts.closing.clone().drop_guard());
    let vault = Arc::get_mut(&mut parts.lasting.vault).expect("no handle has been made yet");
    vault.secure_tokens(&database, &clock).await?;
    let first = Generation::prepare(parts, senders, &shutdown).await?;
    let (routes, served_routes) = watch::channel(first.routes.clone());
    tracing::info!(address = %listener.local_addr()?, "the watcher is listening");

    let ((last, outcome), ..) = tokio::join!(
        run_generations(first, reloads, routes, &shutdown),
        keep_time(&database, &clock, WAITS, shutdown.clone()),
        vitals::keep_systemd_informed(&database, shutdown.clone()),
        http::serve_changing(listener, served_routes, shutdown.clone()),
    );
    last.close().await;
    outcome
}

/// Gives the parts of the last. If one fails, the service stops.
async fn run_generations(
    first: Generation,
    mut reloads: Reloads,
    routes: watch::Sender<Router>,
    shutdown: &CancellationToken,
) -> (Arc<Parts>, Result<()>) {
    let (mut parts, mut retire, mut running) =
        (first.parts.clone(), shutdown.child_token(), JoinSet::new());
    running.spawn(first.run(retire.clone()));
    let outcome = loop {
        let prepare = |config: Config| {
            let parts = parts.clone();
            async move {
                let senders = config.senders()?;
                Generation::prepare(parts.renewed(config)?, senders, shutdown).await
            }
        };
        let next = tokio::select! {
            next = reloads.next(prepare) => next,
            outcome = until_one_fails(&mut running) => break outcome,
            () = shutdown.cancelled() => break Ok(()),
        };
        std::mem::replace(&mut retire, shutdown.child_token()).cancel();
        drop(routes.send_replace(next.routes.clone()));
        let former = std::mem::replace(&mut parts, next.parts.clone());
        running.spawn(next.run(retire.clone()));
        former.hand_over_to(&parts).await;
        // Reloads may come faster than heartbeats.
        drop(wiring::heartbeat(&parts).beat().await);
    };
    shutdown.cancel();
    let (ended, ()) = tokio::join!(until_one_fails(&mut running), async {
        wiring::heartbeat(&parts).stop().await
    });
    (parts, outcome.and(ended))
}

/// Or until all have ended.
async fn until_one_fails(running: &mut JoinSet<Result<()>>) -> Result<()> {
    while let Some(outcome) = running.join_next().await {
        outcome??;
    }
    Ok(())
}
