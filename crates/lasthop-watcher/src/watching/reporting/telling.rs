//! Tells watches their subscription's bulletin.

use std::collections::BTreeMap;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::{gaps, reporter::Reporter};
use crate::{
    ledger,
    model::{
        bulletin::{Bulletin, FanOutId},
        gap::{self, Uptime},
        ids::SubscriptionId,
        new_event::NewEvent,
        watch::Watch,
    },
    watching::watches::finish_watches,
};

pub type Bulletins<'a> = BTreeMap<&'a SubscriptionId, Bulletin<&'a NewEvent>>;

/// The caller holds the subscriptions and the people, and has read the watches since.
pub(super) async fn tell(
    reporter: &Reporter,
    transaction: &Transaction,
    bulletins: &Bulletins<'_>,
    fan_out: FanOutId,
    mut watches: Vec<Watch>,
) -> Result<()> {
    let (mut news, mut relied_on) = (Vec::new(), Vec::new());
    for (place, watch) in watches.iter_mut().enumerate() {
        let Some(bulletin) = watch.subscription_id.as_ref().and_then(|id| bulletins.get(id)) else {
            continue;
        };
        let is_newcomer = fan_out.found_unaccepted(watch);
        for &event in &bulletin.events {
            if bulletin.audience.includes(watch, is_newcomer, &event.occurrence) {
                news.push((place, event));
            }
        }
        let Some(found) = bulletin.gap else { continue };
        // The watch as it was when the gap was found.
        watch.way = watch.way.filter(|_| !is_newcomer);
        if gap::is_relied_on(watch, Uptime { opened_at: found.opened_at, now: bulletin.at }) {
            relied_on.push((place, bulletin.at));
        }
        // The source has just accepted a new watch's topic, so the warning may name it.
        watch.way = Some(found.way);
    }

    let mut gaps = BTreeMap::<Timestamp, Vec<_>>::new();
    for (place, at) in relied_on {
        gaps.entry(at).or_default().push(&watches[place]);
    }
    for (at, watches) in gaps {
        gaps::warn(reporter, transaction, watches, at).await?;
    }
    let news = Vec::from_iter(news.into_iter().map(|(place, event)| (&watches[place], event)));
    let spent = ledger::events::add(&reporter.ledger, transaction, &news).await?;
    finish_watches(transaction, &spent, reporter.clock.now()).await
}
