//! Adds notices. Every event becomes a notice here, however it arrived.

use jiff::SignedDuration;
use lasthop_db::{Result, Transaction};
use lasthop_profiles::Rules;
use lasthop_serve::tokens::random_id;
use lasthop_wire::events::Occurrence;
use serde_json::{Value, json};

use super::handle::Ledger;
use crate::{
    model::{
        direct::DirectRequest,
        error::{Error, invalid},
        ids::NoticeId,
        new_notice::{NewNotice, WatchAdvance},
        notice::{NoticeKind, NoticeRef},
        person::PersonId,
        watch::Watch,
    },
    store::{deliveries, new_notices, people},
};

const TESTS_AN_HOUR: u32 = 5;

impl Ledger {
    /// Stores the notice and a delivery for each active contact, unless the event was seen before,
    /// has been overtaken, or is one that the profile keeps silent.
    pub async fn add_event(
        &self,
        transaction: &Transaction,
        rules: &Rules,
        watch: &Watch,
        event: &Occurrence,
        value: Option<&str>,
    ) -> Result<()> {
        let now = self.clock.now();
        if let Some(advance) = WatchAdvance::of(rules, &event.data, now) {
            if !new_notices::advance_watch(transaction, &watch.id, &advance).await? {
                return Ok(());
            }
            if advance.revision.is_some() {
                let reason = "a later event overtook it";
                deliveries::cancel_for_watch(transaction, &watch.id, advance.revision, reason)
                    .await?;
            }
        }
        let Some(new) = NewNotice::event(rules, watch, event, value, now) else { return Ok(()) };
        let Some(notice) = insert(transaction, new).await? else { return Ok(()) };
        let (event, watch) = (&event.event_id, watch.id.as_str());
        tracing::info!(event, notice = notice.id.0, watch, "received");
        self.dispatch(transaction, &notice, rules).await
    }

    /// The same key for the same person is the same notice.
    pub async fn add_direct(
        &self,
        transaction: &Transaction,
        request: DirectRequest<'_>,
    ) -> Result<NoticeId, Error> {
        people::require(transaction, request.person).await?;
        match new_notices::find_direct(transaction, request.person, request.key).await? {
            Some(earlier) if earlier.digest == request.digest => Ok(earlier.id),
            Some(_) => invalid("Idempotency-Key: it was used before, for another notice"),
            None => {
                let new = NewNotice::direct(request, self.clock.now());
                let notice = insert_unwatched(transaction, new).await?;
                self.dispatch(transaction, &notice, &self.profiles.direct.rules).await?;
                Ok(notice.id)
            }
        }
    }

    /// Warns a watch's person of trouble or a gap, once for each key.
    pub async fn add_warning(
        &self,
        transaction: &Transaction,
        watch: &Watch,
        kind: NoticeKind,
        key: &str,
        data: &Value,
    ) -> Result<()> {
        let new = NewNotice::warning(kind, watch, key, data, self.clock.now());
        if let Some(notice) = insert(transaction, new).await? {
            self.queue_for_person(transaction, &notice, None).await?;
        }
        Ok(())
    }

    pub async fn add_test(
        &self,
        transaction: &Transaction,
        person: &PersonId,
    ) -> Result<(), Error> {
        let hour_ago = self.clock.now() - SignedDuration::from_hours(1);
        if new_notices::count_tests(transaction, person, hour_ago).await? >= TESTS_AN_HOUR {
            return Err(Error::TooMany("there have been too many test messages this hour"));
        }
        let key = random_id("test");
        let notice = self.add_own(transaction, NoticeKind::Test, person, &key, None).await?;
        if !self.queue_for_person(transaction, &notice, None).await? {
            return invalid("the person has no active contact");
        }
        Ok(())
    }

    /// Stores one of the watcher's own notices, for the caller to queue. By default its data is
    /// only its kind.
    pub async fn add_own(
        &self,
        transaction: &Transaction,
        kind: NoticeKind,
        person: &PersonId,
        key: &str,
        data: Option<Value>,
    ) -> Result<NoticeRef> {
        let data = data.unwrap_or_else(|| json!({"kind": kind}));
        let new = NewNotice::plain(kind, person, key, random_id("own"), &data, self.clock.now());
        insert_unwatched(transaction, new).await
    }

    /// Queues a new notice. With no active contact, its person is unreachable from the start.
    async fn dispatch(
        &self,
        transaction: &Transaction,
        notice: &NoticeRef,
        rules: &Rules,
    ) -> Result<()> {
        let escalate = rules.escalate.map(|period| period.0);
        if !self.queue_for_person(transaction, notice, escalate).await? {
            self.settle(transaction, notice.id).await?;
        }
        Ok(())
    }
}

/// The one way in which a notice is stored. `None` if its watch has had it before.
async fn insert(transaction: &Transaction, new: NewNotice<'_>) -> Result<Option<NoticeRef>> {
    let id = new_notices::insert(transaction, &new).await?;
    let NewNotice { person, watch, digest, .. } = new;
    Ok(id.map(|id| NoticeRef { id, person: person.clone(), watch_id: watch.cloned(), digest }))
}

/// A notice with no watch is never dropped as a repeat.
async fn insert_unwatched(transaction: &Transaction, new: NewNotice<'_>) -> Result<NoticeRef> {
    insert(transaction, new).await?.ok_or(lasthop_db::Error::NoRow)
}
