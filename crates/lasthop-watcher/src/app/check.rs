//! `lasthop check`: opens the watcher as `serve` would, and runs the checks on it.

use std::path::Path;

use lasthop_db::Clock;
use lasthop_serve::checkup::{Checkup, Exposure};

use super::{config::Config, parts, wiring};
use crate::operating::Inspector;

pub async fn check(path: &Path, checkup: &mut Checkup) -> Option<()> {
    let advice = "Mend that line. `lasthop init DIR` writes a config that shows every key.";
    let config = checkup.need("config", Config::load(path), advice)?;
    checkup.ok("config", path.display());
    let senders =
        checkup.need("email", config.senders(), "Give a file that the service's user can read.");
    checkup.warn_if_new(&config.settings.database);
    let advice = "Run this as the service's user, and see that the folder or the server is there.";
    let parts = checkup.need("database", parts::open(config, Clock::default()).await, advice)?;

    let settings = &parts.settings;
    let inspector = Inspector {
        database: &parts.database,
        database_url: &settings.database,
        ledger: &parts.ledger,
        channels: &parts.channels,
        sources: &parts.sources,
        vault: &parts.vault,
        probe: wiring::service_probe(&parts),
        exposure: Exposure {
            listen: settings.listen,
            public_url: &settings.public_url,
            proxies: &settings.trusted_proxies,
            lifts_the_guard: settings.network.allows_any(),
        },
    };
    inspector.run(senders.as_ref(), checkup).await;
    parts::close(&parts).await;
    Some(())
}
