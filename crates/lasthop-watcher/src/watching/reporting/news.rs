//! Events, and changes in what a tool or a task says.

use lasthop_db::{Result, Transaction};
use lasthop_wire::events::Occurrence;

use super::reporter::Reporter;
use crate::{
    model::{ids::SubscriptionId, reading::Reading, watch::Watch},
    store,
    watching::{sources::Source, watches::finish_watch},
};

impl Reporter {
    /// For each watch of a subscription, the events that concern it.
    pub async fn report_events(
        &self,
        transaction: &Transaction,
        source: &Source,
        subscription: &SubscriptionId,
        events: &[Occurrence],
        concerns: impl Fn(&Watch, &Occurrence) -> bool,
    ) -> Result<()> {
        let rules = &source.profile.rules;
        for watch in store::watches::sharing(transaction, subscription).await? {
            for event in events {
                if watch.topic.target.event() == Some(&event.name) && concerns(&watch, event) {
                    self.ledger.add_event(transaction, rules, &watch, event, None).await?;
                }
            }
        }
        Ok(())
    }

    /// The reading and its notice commit together, so a change is told once whatever crashes.
    pub async fn report_reading(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        reading: &Reading,
    ) -> Result<()> {
        let Some(change) = reading.change_since(watch.reading.as_deref()) else { return Ok(()) };
        let number =
            store::findings::set_reading(transaction, &watch.id, &reading.fingerprint).await?;
        if change.is_news {
            let event = Occurrence {
                event_id: format!("{}-{number}", watch.id),
                name: watch.topic.target.name().to_owned(),
                timestamp: self.clock.now().to_string(),
                data: reading.data.clone(),
                cursor: None,
            };
            let rules = &self.source_of(&watch.topic).profile.rules;
            self.ledger
                .add_event(transaction, rules, watch, &event, reading.value.as_deref())
                .await?;
        }
        if change.ends_watch {
            finish_watch(transaction, watch, self.clock.now()).await?;
        }
        Ok(())
    }
}
