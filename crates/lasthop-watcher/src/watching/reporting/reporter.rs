//! The handle for reporting, and the warning that gaps and troubles share.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use lasthop_db::{Clock, Result, Transaction};
use serde_json::json;

use crate::{
    ledger::{Ledger, rations::Rations},
    model::{
        gap::Uptime, new_notice::NewNotice, notice::NoticeKind, topic::Topic, trouble::SIGN_IN,
        watch::Watch,
    },
    store::warnings::{self, Subject},
    watching::sources::{Source, Sources},
};

#[derive(Clone)]
pub struct Reporter {
    pub ledger: Ledger,
    pub sources: Sources,
    pub clock: Clock,
    /// When this process started.
    pub opened_at: Timestamp,
}

/// A watch gets one warning for each `key`.
pub struct Warning<'a> {
    pub watch: &'a Watch,
    pub kind: NoticeKind,
    pub cause: &'static str,
    pub key: String,
}

impl<'a> Warning<'a> {
    pub fn new(watch: &'a Watch, kind: NoticeKind, cause: &'static str, occasion: i64) -> Self {
        Self { watch, kind, cause, key: format!("{}-{kind}-{occasion}", watch.id) }
    }
}

impl Reporter {
    pub fn uptime(&self) -> Uptime {
        Uptime { opened_at: self.opened_at, now: self.clock.now() }
    }

    /// For a topic whose source has answered this process.
    pub fn source_of(&self, topic: &Topic) -> &Source {
        self.sources.get(topic.source.as_str()).expect("only the config's sources are asked")
    }

    /// The caller holds each watch's person.
    pub async fn warn(&self, transaction: &Transaction, warnings: &[Warning<'_>]) -> Result<()> {
        let watches = BTreeSet::from_iter(warnings.iter().map(|warning| &warning.watch.id));
        let mut subjects = BTreeMap::new();
        for row in warnings::subjects_of(transaction, watches).await? {
            let Subject { watch_id, person, mut about, latest } = row;
            about.extend(latest);
            subjects.insert(watch_id, (person, about));
        }
        let mut rations =
            Rations::of(&self.ledger, transaction, warnings.iter().map(|it| it.watch)).await?;
        let mut worded = Vec::new();
        for &Warning { watch, kind, cause, ref key } in warnings {
            let Some((person, subject)) = subjects.get(&watch.id) else { continue };
            let source = self.sources.get(watch.topic.source.as_str());
            let mut voice = rations.voice_of(watch);
            let name = (cause != SIGN_IN).then(|| voice.label()).flatten().unwrap_or_else(|| {
                self.ledger.profiles.name_watch(watch, subject, person, person.locale.as_deref())
            });
            rations.count(&watch.person, voice.has_spoken());
            let url = source.and_then(|source| source.profile.link_in(subject));
            let data = match cause {
                SIGN_IN => json!({"cause": cause, "sign_in_to": watch.topic.source}),
                _ => json!({"cause": cause, "watch": name, "url": url}),
            };
            worded.push((kind, watch, key, data, voice.has_spoken()));
        }
        let (mut notices, now) = (Vec::new(), self.clock.now());
        for (kind, watch, key, data, has_assistant_words) in &worded {
            let mut notice = NewNotice::warning(*kind, watch, key, data, now);
            notice.details.has_assistant_words = *has_assistant_words;
            notices.push(notice);
        }
        self.ledger.add_all(transaction, &notices).await.map(drop)
    }
}
