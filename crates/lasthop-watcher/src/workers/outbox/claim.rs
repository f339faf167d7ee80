//! The first stage: find what each leased thread sends next, and whether it may go now.

use std::collections::HashMap;

use jiff::Timestamp;
use lasthop_db::{Job, Reader, Result};

use crate::{
    ledger::Profiles,
    model::{
        leftover::Leftover,
        outgoing::{Head, Outgoing},
    },
    store::outbox,
};

pub enum Claim {
    Send(Box<Outgoing>),
    Skip(Skip),
}

pub enum Skip {
    /// What was queued has been cancelled since, or is held.
    NothingToSend,
    Unwanted(Leftover),
    /// By a `Retry-After` for the contact.
    ToldToWait(Timestamp),
    QuietUntil(Box<Outgoing>, Timestamp),
}

/// For each job, its thread's next delivery.
pub async fn load(reader: &Reader, jobs: &[Job], now: Timestamp) -> Result<Vec<Option<Head>>> {
    let threads = Vec::from_iter(jobs.iter().map(|job| job.subject.as_str()));
    let found = outbox::heads(reader, &threads, now).await?.into_iter();
    let mut found: HashMap<_, _> = found.map(|it| (it.thread().to_string(), it)).collect();
    Ok(threads.into_iter().map(|thread| found.remove(thread)).collect())
}

pub fn claim(next: Option<Head>, profiles: &Profiles, now: Timestamp) -> Claim {
    let outgoing = match next {
        Some(Head::Wanted(outgoing)) => outgoing,
        Some(Head::Leftover(leftover)) => return Claim::Skip(Skip::Unwanted(leftover)),
        None => return Claim::Skip(Skip::NothingToSend),
    };
    if let Some(time) = outgoing.not_before.filter(|&time| now < time) {
        return Claim::Skip(Skip::ToldToWait(time));
    }
    let usual_hours = || profiles.profile_for(&outgoing.content).ok()?.rules.quiet_hours;
    match outgoing.quiet_until(usual_hours, now) {
        Some(time) => Claim::Skip(Skip::QuietUntil(outgoing, time)),
        None => Claim::Send(outgoing),
    }
}
