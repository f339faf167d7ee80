//! Adds notices, of every kind.

use std::{collections::BTreeSet, slice};

use jiff::SignedDuration;
use lasthop_db::{Result, Transaction};
use lasthop_serve::tokens::random_id;
use serde_json::{Value, json};

use super::{deliveries::write_new, handle::Ledger};
use crate::{
    model::{
        error::{Error, invalid},
        new_notice::NewNotice,
        notice::{NoticeKind, NoticeRef, ON_BEHALF_OF},
        person::PersonId,
    },
    store::{contacts, locks::PERSON, new_notices, watches},
};

const TESTS_AN_HOUR: u32 = 5;

/// A notice that was no repeat.
pub struct Added<'a> {
    pub notice: NoticeRef,
    pub event_id: &'a str,
}

impl Ledger {
    /// Stores each notice that its watch has not had, with a delivery for each active contact. With
    /// no such contact, its person is unreachable from the start.
    pub async fn add_all<'a>(
        &self,
        transaction: &Transaction,
        notices: &[NewNotice<'a>],
    ) -> Result<Vec<Added<'a>>> {
        let stored = insert(transaction, notices).await?;
        let people = BTreeSet::from_iter(stored.iter().map(|(notice, _)| &notice.person));
        let contacts = contacts::active_of_all(transaction, people).await?;
        let (planner, mut plan, mut unreachable) = (self.planner(), Vec::new(), Vec::new());
        for (notice, new) in &stored {
            match contacts.get(&notice.person) {
                Some(contacts) if new.kind.is_news() => {
                    plan.extend(planner.news(notice, contacts, new.escalate))
                }
                Some(contacts) => plan.extend(planner.first(notice, contacts, None)),
                None => unreachable.extend(new.overdue_at.map(|_| notice.id)),
            }
        }
        write_new(transaction, &plan).await?;
        self.settle_all(transaction, unreachable).await?;
        Ok(stored
            .into_iter()
            .map(|(notice, new)| Added { notice, event_id: new.event_id })
            .collect())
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
        self.add_asked_for(transaction, NoticeKind::Test, person, None).await
    }

    /// One of our own, which the person is waiting for.
    pub async fn add_asked_for(
        &self,
        transaction: &Transaction,
        kind: NoticeKind,
        person: &PersonId,
        data: Option<Value>,
    ) -> Result<(), Error> {
        let key = random_id(&kind.to_string());
        let notice = self.add_own(transaction, kind, person, &key, data).await?;
        let mut contacts = contacts::active_of(transaction, person).await?;
        contacts.retain(|it| kind != NoticeKind::Code || it.address.policy().is_private);
        if contacts.is_empty() {
            return invalid("the person has no active contact");
        }
        write_new(transaction, &self.planner().first(&notice, &contacts, None)).await?;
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
        let mut data = data.unwrap_or_else(|| json!({"kind": kind}));
        // Someone who has signed up with one town knows us by that town's name.
        if !self.profiles.signatures.is_empty()
            && let Some(source) = watches::only_source_of(transaction, person).await?
        {
            data[ON_BEHALF_OF] = json!(source);
        }
        let new = NewNotice::plain(kind, person, key, random_id("own"), &data, self.clock.now());
        store_one(transaction, &new).await
    }
}

/// The one way in which notices are stored. It leaves out those that their watch has had before.
async fn insert<'n, 'a>(
    transaction: &Transaction,
    notices: &'n [NewNotice<'a>],
) -> Result<Vec<(NoticeRef, &'n NewNotice<'a>)>> {
    debug_assert!(notices.iter().all(|new| PERSON.is_held(transaction, new.person)));
    let ids = new_notices::insert(transaction, notices).await?;
    let stored = notices.iter().zip(ids).filter_map(|(new, id)| {
        let (id, person, watch_id) = (id?, new.person.clone(), new.watch.cloned());
        Some((NoticeRef { id, person, watch_id, digest: new.digest.clone() }, new))
    });
    Ok(stored.collect())
}

/// A notice with no watch is never dropped as a repeat.
pub(super) async fn store_one(transaction: &Transaction, new: &NewNotice<'_>) -> Result<NoticeRef> {
    Ok(insert(transaction, slice::from_ref(new)).await?.pop().ok_or(lasthop_db::Error::NoRow)?.0)
}
