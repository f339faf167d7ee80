//! The routes and the workers of one version of the config.
//!
//! At a reload the next generation starts at once, and this one finishes what it has in flight. For
//! that moment they are like two nodes.

use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use futures_util::future::OptionFuture;
use lasthop_channels::Senders;
use lasthop_db::Worker;
use lasthop_serve::{http, sweeps, vitals};
use tokio_util::sync::CancellationToken;

use super::{parts::Parts, wiring};
use crate::{mcp, people, watching::queue_due_checks, web, workers::mailbox::MailboxPolls};

const EVERY_SECOND: &str = "* * * * * *";
const EVERY_OTHER_SECOND: &str = "*/2 * * * * *";
const EVERY_HOUR: &str = "0 0 * * * *";

pub struct Generation {
    pub parts: Arc<Parts>,
    pub routes: Router,
    senders: Senders,
    mailbox: Option<MailboxPolls>,
}

impl Generation {
    /// All that can fail. It starts nothing.
    pub async fn prepare(
        parts: Parts,
        senders: Senders,
        shutdown: &CancellationToken,
    ) -> Result<Self> {
        let (Parts { settings, ledger, sources, .. }, database) = (&parts, &parts.database);
        let mcp = mcp::routes(wiring::mcp_handles(&parts), &parts.public_url, shutdown.clone());
        let (routes, pages) = web::routes(wiring::web_handles(&parts), mcp)?;
        let routes =
            settings.trusted_proxies.before(routes.merge(vitals::routes(database.clone())));
        let mailbox = MailboxPolls::open(database.clone(), ledger.clone(), &senders).await?;
        wiring::heartbeat(&parts).measure_break().await?;
        for warning in parts.channels.warnings_at_start() {
            tracing::warn!("{warning}");
        }
        for (name, why) in sources.unusable.iter() {
            tracing::warn!("mcp_servers: {name} cannot be used: {why}");
        }
        Ok(Self {
            routes: http::complete(routes, Some(pages)),
            parts: Arc::new(parts),
            senders,
            mailbox,
        })
    }

    pub async fn run(self, retire: CancellationToken) -> Result<()> {
        let Self { parts, senders, mailbox, .. } = self;
        let (database, clock) = (&parts.database, &parts.clock);
        let mailbox = mailbox.map(|polls| Worker::new(polls, database.clone(), clock.clone()));
        let checks = Worker::new(wiring::checks(&parts), database.clone(), clock.clone());
        let fan_outs = Worker::new(wiring::fan_outs(&parts), database.clone(), clock.clone());
        let outbox = Worker::new(wiring::outbox(&parts, senders), database.clone(), clock.clone());
        let receipts = Worker::new(wiring::receipts(&parts), database.clone(), clock.clone());
        let (heartbeat, followups, grants) =
            (wiring::heartbeat(&parts), wiring::followups(&parts), parts.grants());

        let queue_checks = || queue_due_checks(database, &parts.sources, clock.now());
        let follow_up = || followups.run(clock.now());
        let forget = || async {
            wiring::authority(&parts).forget_expired().await?;
            people::delete_stale(database, parts.settings.retention.notices.0, clock.now()).await
        };
        let (refreshed, followed_up, revoked, forgot, ..) = tokio::join!(
            sweeps::run("refresh", EVERY_SECOND, retire.clone(), queue_checks),
            sweeps::run("follow-up", EVERY_SECOND, retire.clone(), follow_up),
            sweeps::run("revocation", EVERY_OTHER_SECOND, retire.clone(), || grants
                .revoke_disowned()),
            sweeps::run("retention", EVERY_HOUR, retire.clone(), forget),
            receipts.run(retire.clone()),
            checks.run(retire.clone()),
            fan_outs.run(retire.clone()),
            outbox.run(retire.clone()),
            OptionFuture::from(mailbox.map(|worker| worker.run(retire.clone()))),
            heartbeat.run(retire.clone()),
        );
        refreshed.and(followed_up).and(revoked).and(forgot)
    }
}
