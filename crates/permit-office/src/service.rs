use std::sync::Arc;

use anyhow::{Result, bail};
use lasthop_db::{Clock, Worker};
use lasthop_serve::{http, sweeps, vitals};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::{
    Config, Office, answers, events::Callbacks, lapses::Lapses, mcp, payments::Settling, sessions,
    tickets, web,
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
    let office = Arc::new(Office::open(config, clock.clone()).await?);
    office.review_payments().await?;
    let callbacks = Callbacks::new(office.clone())?;
    let mcp =
        mcp::routes(mcp::Server::new(office.clone(), callbacks.clone()).await?, shutdown.clone());
    let (routes, pages) = web::routes(office.clone())?;
    let routes = routes.merge(mcp).merge(vitals::routes(office.database.clone()));
    let routes = office.settings.trusted_proxies.before(routes);
    let sender = Worker::new(callbacks.clone(), office.database.clone(), clock.clone());
    let settling = Worker::new(Settling(office.clone()), office.database.clone(), clock.clone());
    let lapses = Worker::new(Lapses(office.clone()), office.database.clone(), clock.clone());
    tracing::info!(address = %listener.local_addr()?, "the permit office is listening");

    let forget_expired = async || {
        callbacks.forget_expired(clock.now()).await?;
        tickets::forget_expired(&office.database, clock.now()).await?;
        answers::forget_expired(&office.database, clock.now()).await?;
        sessions::forget_expired(&office.database, clock.now()).await?;
        office.erase_what_is_old(clock.now()).await?;
        office.queue.catch_up(&office.database).await
    };
    let (swept, ..) = tokio::join!(
        sweeps::run("expiry", EVERY_MINUTE, shutdown.clone(), forget_expired),
        office.prepare_search(),
        sender.run(shutdown.clone()),
        settling.run(shutdown.clone()),
        lapses.run(shutdown.clone()),
        office.database.keep_time(&clock, &[], shutdown.clone()),
        vitals::keep_systemd_informed(&office.database, shutdown.clone()),
        http::serve(listener, routes, Some(pages), shutdown.clone()),
    );
    office.close().await;
    swept
}
