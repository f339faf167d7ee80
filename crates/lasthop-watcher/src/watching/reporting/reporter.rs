//! The handle for reporting, and the warning that gaps and troubles share.

use jiff::Timestamp;
use lasthop_db::{Clock, Result, Transaction};
use serde_json::json;

use crate::{
    ledger::Ledger,
    model::{gap::Uptime, notice::NoticeKind, topic::Topic, watch::Watch},
    store,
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

impl Reporter {
    pub fn uptime(&self) -> Uptime {
        Uptime { opened_at: self.opened_at, now: self.clock.now() }
    }

    /// For a topic whose source has answered this process.
    pub fn source_of(&self, topic: &Topic) -> &Source {
        self.sources.get(topic.source.as_str()).expect("only the config's sources are asked")
    }

    /// A watch gets one warning of a kind for each `occasion`.
    pub(super) async fn warn(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        kind: NoticeKind,
        cause: &str,
        occasion: i64,
    ) -> Result<()> {
        let subject = store::watches::subject_of(transaction, &watch.id).await?;
        let Some(person) = store::people::find(transaction, &watch.person).await? else {
            return Ok(());
        };
        let source = self.sources.get(watch.topic.source.as_str());
        let name =
            self.ledger.profiles.name_watch(watch, &subject, &person, person.locale.as_deref());
        let url = source.and_then(|source| source.profile.link_in(&subject));
        let key = format!("{}-{kind}-{occasion}", watch.id);
        let data = json!({"cause": cause, "watch": name, "url": url});
        self.ledger.add_warning(transaction, watch, kind, &key, &data).await
    }
}
