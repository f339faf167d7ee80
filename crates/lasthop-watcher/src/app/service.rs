use std::sync::{Arc, Mutex};

use anyhow::Result;
use futures_util::future::OptionFuture;
use lasthop_db::{Clock, Worker, keep_time};
use lasthop_serve::{http, sweeps, vitals};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{
    config::Config,
    parts::{self, Parts},
    wiring,
};
use crate::{
    mcp, people, store::waits::WAITS, watching::queue_due_checks, web,
    workers::mailbox::MailboxPolls,
};

const EVERY_SECOND: &str = "* * * * * *";
const EVERY_HOUR: &str = "0 0 * * * *";

/// Runs the watcher until `shutdown`: the API, `/mcp`, the webhook receiver, subscriptions and the outbox.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
) -> Result<()> {
    for warning in config.channels()?.warnings_at_start() {
        tracing::warn!("{warning}");
    }
    let senders = config.senders()?;
    let mut parts = parts::open(config, clock).await?;
    let vault = Arc::get_mut(&mut parts.vault).expect("no handle has been made yet");
    vault.secure_tokens(&parts.database, &parts.clock).await?;
    let Parts { settings, database, clock, ledger, .. } = &parts;
    let (heartbeat, followups) = (wiring::heartbeat(&parts), wiring::followups(&parts));
    heartbeat.measure_break().await?;
    let _no_stream_outlives_it = parts.closing.drop_guard_ref();

    let mcp = mcp::routes(wiring::mcp_handles(&parts), &settings.public_url, shutdown.clone());
    let (routes, pages) = web::routes(wiring::web_handles(&parts), mcp)?;
    let routes = settings.trusted_proxies.before(routes.merge(vitals::routes(database.clone())));
    let polls = MailboxPolls::open(database.clone(), ledger.clone(), &senders).await?;
    let mailbox = polls.map(|polls| Worker::new(polls, database.clone(), clock.clone()));
    let checks = Worker::new(wiring::checks(&parts), database.clone(), clock.clone());
    let fan_outs = Worker::new(wiring::fan_outs(&parts), database.clone(), clock.clone());
    let outbox = Worker::new(wiring::outbox(&parts, senders), database.clone(), clock.clone());
    let receipts = Worker::new(wiring::receipts(&parts), database.clone(), clock.clone());
    let started = Mutex::new(clock.now());
    tracing::info!(address = %listener.local_addr()?, "the watcher is listening");

    let queue_checks = || {
        let (mut started, now) = (started.lock().expect("never poisoned"), clock.now());
        // If the clock is set back, the start time moves back too. Otherwise every new check would
        // seem to be from before the start.
        *started = now.min(*started);
        queue_due_checks(database, &parts.sources, *started, now)
    };
    let follow_up = || followups.run(clock.now());
    let forget = || people::delete_stale(database, settings.retention.notices.0, clock.now());
    let (refreshed, followed_up, forgot, ..) = tokio::join!(
        sweeps::run("refresh", EVERY_SECOND, shutdown.clone(), queue_checks),
        sweeps::run("follow-up", EVERY_SECOND, shutdown.clone(), follow_up),
        sweeps::run("retention", EVERY_HOUR, shutdown.clone(), forget),
        receipts.run(shutdown.clone()),
        checks.run(shutdown.clone()),
        fan_outs.run(shutdown.clone()),
        outbox.run(shutdown.clone()),
        OptionFuture::from(mailbox.map(|worker| worker.run(shutdown.clone()))),
        keep_time(database, clock, WAITS, shutdown.clone()),
        vitals::keep_systemd_informed(database, shutdown.clone()),
        http::serve(listener, routes, Some(pages), shutdown.clone()),
        heartbeat.run(shutdown.clone()),
    );
    parts::close(&parts).await;
    refreshed.and(followed_up).and(forgot)
}
