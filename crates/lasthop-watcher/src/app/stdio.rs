//! `lasthop mcp`, which runs as long as its assistant does, and so follows the config too.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use lasthop_db::Clock;
use lasthop_serve::process::shutdown_signal;
use tokio::{sync::watch, time::sleep};

use super::{config::Config, parts, reload::Reloads, wiring};
use crate::{cli::warn_unless_served, mcp, model::person::PersonId, watching::Sources};

const BETWEEN_RESTS: Duration = Duration::from_secs(30);

pub async fn serve_assistant(config: Config, person: PersonId) -> Result<()> {
    let (mut reloads, shutdown) = (Reloads::of(&config, Arc::default()), shutdown_signal()?);
    let mut parts = parts::open(config, Clock::default()).await?;
    warn_unless_served(&wiring::service_probe(&parts)).await?;
    let (handles, served_handles) = watch::channel(Arc::new(wiring::mcp_handles(&parts)));
    let mut serving = tokio::spawn(mcp::serve_stdio(served_handles, person));
    let outcome = loop {
        let next = tokio::select! {
            next = reloads.next(|config| async { parts.renewed(config) }) => next,
            () = rest_idle_commands(&parts.sources) => continue,
            () = shutdown.cancelled() => break Ok(()),
            outcome = &mut serving => break outcome?,
        };
        handles.send_replace(Arc::new(wiring::mcp_handles(&next)));
        parts.hand_over_to(&next).await;
        parts = next;
    };
    parts.close().await;
    outcome
}

/// The service runs those that are watched.
async fn rest_idle_commands(sources: &Sources) {
    loop {
        sleep(BETWEEN_RESTS).await;
        sources.iter().for_each(|source| source.live.rest_if_idle());
    }
}
