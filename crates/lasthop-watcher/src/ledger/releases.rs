//! Tells the news that has waited long enough: each watch's as one notice, or a digest of several.

use std::{borrow::Cow, collections::HashMap};

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::sha256_hex;
use serde_json::json;

use super::{events, handle::Ledger, rations::Rations};
use crate::{
    model::{
        details::{Details, Section},
        held::{HeldNews, Releases},
        ids::WatchId,
        new_notice::NewNotice,
        person::PersonId,
        watch::Watch,
    },
    store::held_news,
};

/// For the changes of all the sections of one digest.
const ROOM_IN_A_DIGEST: usize = 128 << 10;

/// For people who are locked. It does a bounded amount, and says for how many watches.
pub async fn release_due(
    ledger: &Ledger,
    transaction: &Transaction,
    people: &[&PersonId],
    now: Timestamp,
) -> Result<usize> {
    let waiting = held_news::waiting_of(transaction, people).await?;
    let Releases { single, digests } = Releases::of(&waiting, now);
    let ids = Vec::from_iter(single.iter().chain(digests.iter().flatten()).map(|watch| &watch.id));
    let mut held: HashMap<_, _> = held_news::of(transaction, &ids).await?.into_iter().collect();
    held_news::delete(transaction, &ids).await?;
    let mut take =
        |watch: &Watch| held.remove(&watch.id).filter(|it| !it.is_overtaken_by(watch.revision));

    let mut told = Vec::new();
    for watch in single {
        let rules = &ledger.profiles.of_watch(watch).rules;
        told.extend(
            take(watch).map(|news| (watch, Cow::Owned(news.into_event(watch, rules, now)))),
        );
    }
    events::tell(ledger, transaction, &told, &Default::default()).await?;

    let mut rations = Rations::of(ledger, transaction, digests.iter().flatten().copied()).await?;
    let (mut keys, mut contents) = (Vec::new(), Vec::new());
    for watches in &digests {
        let news = Vec::from_iter(watches.iter().filter_map(|&watch| Some((watch, take(watch)?))));
        if let Some(&(first, _)) = news.first() {
            let events: Vec<(&WatchId, &str)> =
                news.iter().map(|(watch, it)| (&watch.id, &*it.event_id)).collect();
            keys.push(format!("digest-{}", &sha256_hex(json!(events).to_string())[..32]));
            let details = digest_of(news, &rations);
            rations.count(&first.person, details.has_assistant_words);
            contents.push((&first.person, details));
        }
    }
    let notices = contents.into_iter().zip(&keys);
    let notices =
        notices.map(|((person, details), key)| NewNotice::digest(person, key, details, now));
    ledger.add_all(transaction, &Vec::from_iter(notices)).await?;
    Ok(ids.len())
}

fn digest_of(news: Vec<(&Watch, HeldNews)>, rations: &Rations) -> Details {
    let (room, mut digest) = (ROOM_IN_A_DIGEST / news.len(), Details::default());
    for (watch, HeldNews { mut account, .. }) in news {
        account.changes.fit_in(room);
        let details = rations.voice_of(watch).into_details(account);
        digest.has_assistant_words |= details.has_assistant_words;
        let (source, target) = (watch.topic.source.clone(), watch.topic.target.clone());
        digest.sections.push(Section { source, target, details });
    }
    digest
}
