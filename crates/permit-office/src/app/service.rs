use anyhow::{Result, bail};
use axum::Router;
use lasthop_db::{Clock, Waits, Worker, keep_time};
use lasthop_serve::{http, sweeps, vitals};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::{
    config::{Config, Settings},
    wiring::{self, Parts},
};
use crate::{
    cases::Lapses, identity::UsedRequestStates, mcp, operating::retention, payments::Settling, web,
};

const EVERY_MINUTE: &str = "0 * * * * *";

/// Runs the office until `shutdown`: MCP at `/mcp`, the pages, the webhook sender, the settling of
/// payments, deadlines and retention.
pub async fn serve(
    config: Config,
    listener: TcpListener,
    clock: Clock,
    shutdown: CancellationToken,
) -> Result<()> {
    if let Some(fault) = config.settings.payments.refusal_to_serve(&config.settings.public_url) {
        bail!("{fault}. Set up real payments, or set payments.trial = true to try the office out");
    }
    let parts = wiring::open(config, clock).await?;
    let Parts { settings, database, clock, cases, payments, .. } = &parts;
    payments.review().await?;
    let (subscriptions, sender) = wiring::webhooks(&parts)?;
    let server = wiring::mcp_server(&parts, subscriptions.clone()).await?;
    let web = wiring::web_handles(&parts)?;
    let routes = web::routes(&web)?
        .merge(mcp_routes(server, &web, settings, shutdown.clone()))
        .merge(vitals::routes(database.clone()));
    let routes = settings.trusted_proxies.before(routes);
    let sender = Worker::new(sender, database.clone(), clock.clone());
    let settling = Worker::new(Settling::new(payments.clone()), database.clone(), clock.clone());
    let lapses = Worker::new(Lapses::new(cases.clone()), database.clone(), clock.clone());
    tracing::info!(address = %listener.local_addr()?, "the permit office is listening");

    let (tickets, sessions) = (wiring::tickets(&parts), wiring::sessions(&parts));
    let used_states = UsedRequestStates::new(database.clone());
    let forget_expired = async || {
        subscriptions.forget_expired(clock.now()).await?;
        tickets.forget_expired(clock.now()).await?;
        used_states.forget_expired(clock.now()).await?;
        sessions.forget_expired(clock.now()).await?;
        parts.authority.forget_expired().await?;
        parts.members.accounts.forget_expired().await?;
        retention::erase_old(database, cases, &settings.retention, clock.now()).await?;
        parts.queue.refresh().await
    };
    let (swept, ..) = tokio::join!(
        sweeps::run("expiry", EVERY_MINUTE, shutdown.clone(), forget_expired),
        parts.places.prepare(),
        sender.run(shutdown.clone()),
        settling.run(shutdown.clone()),
        lapses.run(shutdown.clone()),
        keep_time(database, clock, &[Waits::JOBS], shutdown.clone()),
        vitals::keep_systemd_informed(database, shutdown.clone()),
        http::serve(listener, routes, Some(web.shared.pages.clone()), shutdown.clone()),
    );
    database.close().await;
    swept
}

fn mcp_routes(
    server: mcp::Server,
    web: &web::Web,
    settings: &Settings,
    shutdown: CancellationToken,
) -> Router {
    let options = mcp::HttpOptions {
        public_url: &settings.public_url,
        settings: &settings.mcp,
        requests_at_once: settings.limits.requests_at_once,
        sessions_per_caller: settings.limits.sessions_per_caller,
        sessions: settings.limits.sessions,
    };
    mcp::routes(server, options, |routes| web::authenticate(web, routes), shutdown)
}
