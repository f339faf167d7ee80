//! Takes in what subscriptions have to tell: at once if that is little, and else as fan-outs.

use std::collections::{BTreeMap, BTreeSet};

use lasthop_db::{IfHeld, Result, Transaction};
use lasthop_wire::events::Occurrence;

use super::{
    reporter::Reporter,
    telling::{Bulletins, tell},
};
use crate::{
    model::{
        bulletin::{Audience, Bulletin, CHUNK, FanOutId, Gap},
        ids::SubscriptionId,
        new_event::NewEvent,
        person::PersonId,
        watch::Way,
    },
    store::{
        self,
        audiences::{self, Member, Page},
        fan_outs,
        locks::{PERSON, SUBSCRIPTION},
    },
};

/// The most notices that one transaction makes, for all subscriptions together.
const ROOM: usize = 4 * CHUNK;

/// Each locks the subscription and then people, so a transaction makes one such call.
impl Reporter {
    /// For each watch of a subscription, a warning of the `gap`, and the events that concern it.
    pub async fn report_events(
        &self,
        transaction: &Transaction,
        subscription: &SubscriptionId,
        gap: Option<Way>,
        events: Vec<Occurrence>,
        audience: Audience,
    ) -> Result<()> {
        let (at, mut new) = (self.clock.now(), Vec::new());
        if !events.is_empty()
            && let Some(found) = store::subscriptions::find(transaction, subscription).await?
        {
            let source = self.source_of(&found.topic);
            for event in events {
                new.push(NewEvent::new(&source.name, &source.profile.rules, event, at));
            }
        }
        let gap = gap.map(|way| Gap { way, opened_at: self.opened_at });
        let bulletin = Bulletin { at, gap, events: Vec::from_iter(&new), audience };
        let bulletins = Bulletins::from([(subscription, bulletin)]);
        publish(self, transaction, &bulletins, IfHeld::Wait).await.map(drop)
    }

    /// For events that the source may have had, and cannot give us again.
    pub async fn warn_of_gap(
        &self,
        transaction: &Transaction,
        subscription: &SubscriptionId,
        way: Way,
    ) -> Result<()> {
        self.report_events(transaction, subscription, Some(way), vec![], Audience::Everyone).await
    }
}

/// Gives the subscriptions that it has skipped, for which it has written nothing.
pub async fn publish<'a>(
    reporter: &Reporter,
    transaction: &Transaction,
    bulletins: &Bulletins<'a>,
    if_held: IfHeld,
) -> Result<BTreeSet<&'a SubscriptionId>> {
    let ids = Vec::from_iter(bulletins.keys().copied());
    if_held.take(SUBSCRIPTION, transaction, &ids).await?;
    let (mut skipped, mut page) = (BTreeSet::new(), first_page(bulletins));
    for id in ids {
        if if_held == IfHeld::Skip && !SUBSCRIPTION.is_held(transaction, id) {
            skipped.insert(id);
        } else if bulletins[id].weight() > 0 {
            page.subscriptions.push(id);
        }
    }

    let Routes { at_once, people, stored } =
        Routes::of(bulletins, audiences::members(transaction, &page).await?);
    if_held.take(PERSON, transaction, people).await?;
    page.subscriptions = at_once;
    let mut watches = loop {
        let watches = audiences::watches(transaction, &page).await?;
        // A merge may have moved a watch to another person.
        let people = watches.iter().map(|watch| &watch.person);
        let missing = Vec::from_iter(people.filter(|it| !PERSON.is_held(transaction, it)));
        if missing.is_empty() || if_held == IfHeld::Skip {
            break watches;
        }
        PERSON.take_late(transaction, missing).await?;
    };
    for watch in watches.iter().filter(|watch| !PERSON.is_held(transaction, &watch.person)) {
        let id = watch.subscription_id.as_ref().and_then(|id| bulletins.get_key_value(id));
        skipped.extend(id.map(|(&id, _)| id));
    }
    watches.retain(|watch| watch.subscription_id.as_ref().is_some_and(|id| !skipped.contains(id)));

    tell(reporter, transaction, bulletins, FanOutId::NOT_STORED, watches).await?;
    fan_outs::add(transaction, &stored).await?;
    Ok(skipped)
}

/// One watch more than a chunk shows that a subscription has too many.
fn first_page<'a>(bulletins: &'a Bulletins<'_>) -> Page<'a> {
    let only = bulletins.values().next().filter(|_| bulletins.len() == 1);
    Page {
        subscriptions: Vec::new(),
        fan_out: FanOutId::NOT_STORED,
        after: None,
        among: only.and_then(Bulletin::addressees),
        most: CHUNK + 1,
    }
}

/// Which bulletins are told at once, to which people, and which are stored.
#[derive(Default)]
struct Routes<'a> {
    at_once: Vec<&'a SubscriptionId>,
    people: Vec<PersonId>,
    stored: Vec<(&'a SubscriptionId, Bulletin<&'a NewEvent>)>,
}

impl<'a> Routes<'a> {
    /// Nothing overtakes a fan-out, so each watch has its events in order.
    fn of(bulletins: &Bulletins<'a>, members: Vec<Member>) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for member in members {
            groups.entry(member.subscription_id.clone()).or_default().push(member);
        }
        let (mut routes, mut room) = (Self::default(), ROOM);
        for (&id, bulletin) in bulletins {
            let Some(members) = groups.remove(id) else { continue };
            let work = members.len() * bulletin.weight();
            if members[0].unfinished.is_none() && work <= room.min(CHUNK) {
                room -= work;
                routes.at_once.push(id);
                routes.people.extend(members.into_iter().map(|member| member.person_id));
            } else {
                routes.stored.extend(bulletin.in_parts().into_iter().map(|part| (id, part)));
            }
        }
        routes
    }
}
