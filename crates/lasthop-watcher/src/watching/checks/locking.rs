//! Locks a batch of checks: their subscriptions, and the people of the watches that they change.
//! While a subscription is locked, no watch joins it, leaves it or passes to another person.

use std::collections::HashMap;

use lasthop_db::{IfHeld, Job, Result, Transaction};

use super::report::{Checked, Picked, Report};
use crate::{
    model::ids::SubscriptionId,
    store::{
        locks::{PERSON, SUBSCRIPTION},
        rounds::{self, Reach, Recipient},
    },
};

/// The most watches that one transaction takes from a round.
const CHUNK: u32 = 256;
/// The most that it changes for all its checks together. One check alone always fits.
const ROOM: usize = 1024;

/// Says for each report whether it has all that it needs.
pub async fn lock(
    transaction: &Transaction,
    batch: &[(&Job, &Report)],
    if_held: IfHeld,
) -> Result<Vec<bool>> {
    let ids = Vec::from_iter(batch.iter().map(|(_, report)| report.id()));
    if_held.take(SUBSCRIPTION, transaction, &ids).await?;
    let checks = Vec::from_iter(batch.iter().filter_map(|(_, report)| report.checked()));
    let mut recipients = pick(transaction, &checks).await?;

    let (mut needs, mut room) = (Vec::new(), ROOM);
    for id in ids {
        let theirs = recipients.remove(id).unwrap_or_default();
        let fits = SUBSCRIPTION.is_held(transaction, id) && theirs.len() <= room;
        room -= if fits { theirs.len() } else { 0 };
        needs.push(fits.then_some(theirs));
    }
    let people = Vec::from_iter(needs.iter().flatten().flatten().map(|it| &it.person_id));
    if_held.take(PERSON, transaction, people).await?;
    let are_held =
        |all: &Vec<Recipient>| all.iter().all(|it| PERSON.is_held(transaction, &it.person_id));
    Ok(needs.iter().map(|theirs| theirs.as_ref().is_some_and(are_held)).collect())
}

/// Notes in each check the watches that it is to change now. One that changes none costs no statement.
async fn pick(
    transaction: &Transaction,
    checks: &[&Checked],
) -> Result<HashMap<SubscriptionId, Vec<Recipient>>> {
    let (mut open, mut newcomers) = (Vec::new(), Vec::new());
    for check in checks {
        let (subscription, round, has_failed) =
            (&check.id, check.round.number, !check.result.works());
        open.extend(check.is_round_open.then_some(Reach { subscription, round, has_failed }));
        newcomers.extend(&check.newcomers);
    }
    let mut picked = by_subscription(rounds::behind(transaction, &open, CHUNK).await?);
    let mut joining = by_subscription(rounds::recipients(transaction, &newcomers).await?);
    for check in checks {
        let theirs = picked.entry(check.id.clone()).or_default();
        let has_more = theirs.len() >= CHUNK as usize;
        let joined = joining.remove(&check.id).into_iter().flatten();
        theirs.extend(joined.filter(|it| check.newcomers.contains(&it.id)));
        *check.picked() =
            Picked { watches: theirs.iter().map(|it| it.id.clone()).collect(), has_more };
    }
    Ok(picked)
}

fn by_subscription(all: Vec<Recipient>) -> HashMap<SubscriptionId, Vec<Recipient>> {
    let mut grouped = HashMap::<_, Vec<_>>::new();
    for recipient in all {
        grouped.entry(recipient.subscription_id.clone()).or_default().push(recipient);
    }
    grouped
}
