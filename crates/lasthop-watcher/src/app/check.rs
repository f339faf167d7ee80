//! `lasthop check`: opens the config, the channels and the database as `serve` would, and runs the
//! checks.

use std::path::PathBuf;

use lasthop_channels::{ConfigFault, email::Sender};
use lasthop_db::Clock;
use lasthop_serve::checkup::{Checkup, Exposure};

use super::{config::Config, parts, settings::Settings, wiring};
use crate::operating::Inspector;

pub async fn check(path: anyhow::Result<PathBuf>, checkup: &mut Checkup) -> Option<()> {
    let path = &checkup.need("config", path, "Make one first.")?;
    let advice = "Mend that line. `lasthop init DIR` writes a config that shows every key.";
    let config = checkup.need("config", Config::load(path), advice)?;
    let channels = checkup.need("config", config.channels(), advice)?;
    checkup.ok("config", path.display());
    let advice = "Give a file that the service's user can read.";
    let report = |fault: ConfigFault| checkup.fail(fault.table, config.locate(&fault), advice);
    let senders = channels.open().map_err(report).ok();
    checkup.warn_if_new(&config.settings.database);
    let advice = "Run this as the service's user, and see that the folder or the server is there.";
    let parts = checkup.need("database", parts::open(config, Clock::default()).await, advice)?;

    let settings = &parts.settings;
    let inspector = Inspector {
        database: &parts.database,
        database_url: &settings.database,
        clock: &parts.clock,
        signer: &parts.ledger.signer,
        profiles: &parts.ledger.profiles,
        channels: &parts.channels,
        sources: &parts.sources,
        vault: &parts.vault,
        probe: wiring::service_probe(&parts),
        exposure: Exposure {
            listen: settings.listen,
            public_url: &parts.public_url,
            proxies: &settings.trusted_proxies,
            lifts_the_guard: settings.network.allows_any(),
        },
    };
    inspector.run(senders.as_ref(), checkup).await;
    checkup.statements(&parts.site, &inspector.exposure);
    check_senders(settings, checkup);
    parts.close().await;
    Some(())
}

/// There is one DKIM key and one return path, so only their domain is sure to pass DMARC.
fn check_senders(settings: &Settings, checkup: &mut Checkup) {
    let Some(ours) = settings.email.as_ref().map(|email| email.from.domain()) else { return };
    for (name, source) in &settings.sources {
        if source.name.is_some() && source.from.is_none() {
            let detail = "it has a name and no `from`, so replies go to the address in [email]";
            checkup.warn(
                &format!("source {name}"),
                detail,
                "Give it a `from` that its own staff read.",
            );
        }
        if let Some(theirs) = source.from.as_ref().map(Sender::domain).filter(|it| *it != ours) {
            let advice = format!("Have the relay sign for {theirs}, or use an address at {ours}.");
            checkup.warn(
                &format!("source {name}"),
                format_args!("its mails are from {theirs}, and may fail DMARC"),
                &advice,
            );
        }
    }
}
