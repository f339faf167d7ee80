use std::sync::{Arc, Mutex};

use anyhow::Result;
use futures_util::future::OptionFuture;
use lasthop_db::{Clock, Worker};
use lasthop_serve::{http, sweeps, vitals};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{
    Config, mailbox::MailboxPolls, mcp, outbox::Outbox, receipts::Receipts, subscriptions::Checks,
    watcher::Watcher, web,
};

const EVERY_SECOND: &str = "* * * * * *";
const EVERY_HOUR: &str = "0 0 * * * *";

/// Moves the waits that are not jobs when the clock is set back to `$1`, by `$2`. Dates, such as the
/// end of a watch, stay. Webhooks may have been refused for their time, so each source is asked.
const MOVE_WAITS: &[&str] = &[
    "UPDATE subscriptions SET refresh_at = refresh_at - $2 WHERE refresh_at > $1",
    "UPDATE subscriptions SET checked_at = 0 WHERE checked_at IS NOT NULL",
    "UPDATE deliveries SET due_at = due_at - $2, retry_at = retry_at - $2, held_until = held_until - $2
     WHERE state = 'queued' AND (due_at > $1 OR retry_at > $1 OR held_until > $1)",
    "UPDATE contacts SET not_before = not_before - $2 WHERE not_before > $1",
    "UPDATE notices SET remind_at = remind_at - $2 WHERE remind_at > $1",
];

/// Runs the watcher until `shutdown`: the API, `/mcp`, the webhook receiver, subscriptions and the outbox.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
) -> Result<()> {
    if config.settings.push.contact.is_local() {
        tracing::warn!("push.contact: Apple's push service refuses one at localhost");
    }
    let mailer = config.mailer()?;
    let mut watcher = Watcher::open(config, clock.clone()).await?;
    watcher.secure_tokens().await?;
    watcher.measure_break().await?;
    let watcher = Arc::new(watcher);
    let _no_stream_outlives_it = watcher.closing.drop_guard_ref();
    let mcp = mcp::routes(watcher.clone(), shutdown.clone());
    let (database, (routes, pages)) = (&watcher.database, web::routes(watcher.clone(), mcp)?);
    let routes =
        watcher.settings.trusted_proxies.before(routes.merge(vitals::routes(database.clone())));
    let polls = match mailer.mailbox() {
        Some(mailbox) => Some(MailboxPolls::open(watcher.clone(), mailbox, clock.now()).await?),
        None => None,
    };
    let mailbox = polls.map(|polls| Worker::new(polls, database.clone(), clock.clone()));
    let checks = Worker::new(Checks(watcher.clone()), database.clone(), clock.clone());
    let outbox = Outbox { watcher: watcher.clone(), mailer };
    let outbox = Worker::new(outbox, database.clone(), clock.clone());
    let receipts = Worker::new(Receipts(watcher.clone()), database.clone(), clock.clone());
    let started = Mutex::new(clock.now());
    tracing::info!(address = %listener.local_addr()?, "the watcher is listening");

    let queue_checks = || {
        let (mut started, now) = (started.lock().expect("never poisoned"), clock.now());
        // After the clock is set back, every new check would seem to be from before the start.
        *started = now.min(*started);
        watcher.queue_due_checks(*started, now)
    };
    let follow_up = || watcher.follow_up(clock.now());
    let forget = || watcher.forget_what_is_stale(clock.now());
    let (refreshed, followed_up, forgot, ..) = tokio::join!(
        sweeps::run("refresh", EVERY_SECOND, shutdown.clone(), queue_checks),
        sweeps::run("follow-up", EVERY_SECOND, shutdown.clone(), follow_up),
        sweeps::run("retention", EVERY_HOUR, shutdown.clone(), forget),
        receipts.run(shutdown.clone()),
        checks.run(shutdown.clone()),
        outbox.run(shutdown.clone()),
        OptionFuture::from(mailbox.map(|worker| worker.run(shutdown.clone()))),
        database.keep_time(&clock, MOVE_WAITS, shutdown.clone()),
        vitals::keep_systemd_informed(database, shutdown.clone()),
        http::serve(listener, routes, Some(pages), shutdown.clone()),
        watcher.keep_heartbeat(shutdown.clone()),
    );
    watcher.close().await;
    refreshed.and(followed_up).and(forgot)
}
