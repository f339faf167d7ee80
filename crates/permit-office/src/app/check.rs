//! `permit-office check`: opens the office as `serve` would, and runs the checks.

use std::path::Path;

use lasthop_db::Clock;
use lasthop_serve::checkup::{Checkup, Exposure};

use super::{config::Config, wiring};
use crate::{operating::checkup::Checks, web};

pub async fn check(path: &Path, checkup: &mut Checkup) -> Option<()> {
    let advice = "Mend that line. `permit-office init DIR` writes files that show every key.";
    let config = checkup.need("config", Config::load(path), advice)?;
    let types = config.catalogue.permit_types.len();
    checkup
        .ok("config", format_args!("{}, and a catalogue of {types} permit types", path.display()));
    checkup.warn_if_new(&config.settings.database);
    let advice = "Run this as the service's user, and see that the folder or the server is there.";
    let parts = checkup.need("database", wiring::open(config, Clock::default()).await, advice)?;
    let settings = &parts.settings;

    checkup.database(&parts.database, &settings.database).await;
    let routes = wiring::web_handles(&parts).and_then(|web| web::routes(&web));
    let pages = routes.map(|_| "the pages and languages load");
    checkup.note("templates", pages, "See to public_url and [site].");
    let checks = Checks {
        database: &parts.database,
        catalogue: &parts.cases.catalogue,
        stripe: parts.payments.stripe(),
        payments: &settings.payments,
        issuers: &parts.issuers,
        clerks: &wiring::clerks(&parts),
        site: &parts.site,
        exposure: Exposure {
            listen: settings.listen,
            public_url: &settings.public_url,
            proxies: &settings.trusted_proxies,
            lifts_the_guard: settings.network.allows_any(),
        },
        watcher: settings.handoff.as_ref().map(|it| (&it.watcher_url, it.source.as_str())),
    };
    checks.run(checkup).await;
    parts.database.close().await;
    Some(())
}
