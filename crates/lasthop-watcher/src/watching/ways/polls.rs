//! Reads a source's feed from our cursor.

use jiff::SignedDuration;
use lasthop_mcp_client::Offer;
use lasthop_wire::{
    codes,
    events::{POLL, PollResult},
};
use serde_json::{json, value::RawValue};

use super::{
    check::{Check, Fault},
    parsing::event_in,
};
use crate::{
    model::{
        backlog::PollPass,
        watch::{Watch, Way},
    },
    store::{self, locks::SUBSCRIPTION},
};

const EVENTS_PER_PAGE: u32 = 50;
/// A longer backlog is read on by the next check, so that one feed cannot hold a worker for good.
const MOST_PAGES: usize = 100;
const USUAL_PAUSE_MS: u64 = 30_000;
const SHORTEST_PAUSE_MS: u64 = 1000;

#[derive(Default)]
struct Polled {
    truncated: bool,
    pause: SignedDuration,
}

/// Says how long the source would like us to wait: not at all, if it has more.
pub async fn poll(check: &mut Check<'_>, offer: &Offer) -> Result<SignedDuration, Fault> {
    if check.subscription.cursor.is_none() {
        return Ok(read(check, offer, PollPass::First).await?.pause);
    }
    let polled = match read(check, offer, PollPass::Missed).await {
        // If it is the arguments that are wrong, and not the cursor, this is refused too.
        Err(Fault::Source(error)) if error.has_code(codes::INVALID_PARAMS) => {
            return Ok(read(check, offer, PollPass::Afresh).await?.pause);
        }
        polled => polled?,
    };
    if polled.truncated || check.watches.iter().any(Watch::is_unaccepted) {
        read(check, offer, PollPass::Again { unaccepted_only: !polled.truncated }).await?;
    }
    Ok(polled.pause)
}

async fn read(check: &mut Check<'_>, offer: &Offer, pass: PollPass) -> Result<Polled, Fault> {
    let mut cursor = check.subscription.cursor.clone().filter(|_| pass == PollPass::Missed);
    let mut polled = Polled::default();
    for _ in 0..MOST_PAGES {
        let params = json!({"cursor": cursor, "maxEvents": EVENTS_PER_PAGE});
        let request = offer.request(POLL, &check.subscription.topic.arguments, params);
        let page = check.peer.call(&request).await?;
        store_page(check, &page, pass).await?;
        polled.truncated |= page.truncated;
        if !page.has_more || page.cursor.is_none() || page.cursor == cursor {
            let pause_ms = page.next_poll_ms.unwrap_or(USUAL_PAUSE_MS).max(SHORTEST_PAUSE_MS);
            polled.pause = SignedDuration::from_millis(pause_ms.try_into().unwrap_or(i64::MAX));
            break;
        }
        cursor = page.cursor;
    }
    Ok(polled)
}

/// The events and the cursor that is past them commit together.
async fn store_page(
    check: &mut Check<'_>,
    page: &PollResult<Box<RawValue>>,
    pass: PollPass,
) -> lasthop_db::Result<()> {
    let Check { database, reporter, source, subscription, watches, .. } = check;
    if pass.moves_cursor() {
        subscription.has_unsaved_cursor |= subscription.cursor != page.cursor;
        subscription.cursor = page.cursor.clone();
    }
    let has_gap = pass == PollPass::Afresh || (pass == PollPass::Missed && page.truncated);
    if page.events.is_empty() && !has_gap {
        return Ok(());
    }
    let events =
        Vec::from_iter(page.events.iter().filter_map(|it| event_in(subscription, it.get())));
    let has_skipped = events.len() < page.events.len() && pass.moves_cursor();
    let is_lost = has_skipped || (has_gap && !source.gives_current_state(subscription));
    let (transaction, id) = (database.write().await?, &subscription.id);
    SUBSCRIPTION.take(&transaction, [id]).await?;
    let gap = is_lost.then_some(Way::Poll);
    reporter.report_events(&transaction, id, gap, events, pass.audience(watches)).await?;
    store::subscriptions::save_cursor(&transaction, subscription).await?;
    transaction.commit().await
}
