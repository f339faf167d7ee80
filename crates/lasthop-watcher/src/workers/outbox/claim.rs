//! The first stage: find what a leased thread sends next, and whether it may go now.

use jiff::Timestamp;
use lasthop_db::{Reader, Result};

use crate::{
    ledger::Profiles,
    model::{ids::ThreadId, outgoing::Outgoing},
    store::outbox,
};

pub enum Claim {
    Send(Box<Outgoing>),
    Skip(Skip),
}

pub enum Skip {
    /// What was queued has been cancelled since, or is held.
    NothingToSend,
    /// By a `Retry-After` for the contact.
    ToldToWait(Timestamp),
    QuietUntil(Box<Outgoing>, Timestamp),
}

pub async fn claim(
    reader: &Reader,
    profiles: &Profiles,
    thread: &ThreadId,
    now: Timestamp,
) -> Result<Claim> {
    let Some(outgoing) = outbox::next_of(reader, thread, now).await? else {
        return Ok(Claim::Skip(Skip::NothingToSend));
    };
    if let Some(time) = outgoing.not_before.filter(|&time| now < time) {
        return Ok(Claim::Skip(Skip::ToldToWait(time)));
    }
    let usual_hours = || profiles.profile_for(&outgoing.content).ok()?.rules.quiet_hours;
    Ok(match outgoing.quiet_until(usual_hours, now) {
        Some(time) => Claim::Skip(Skip::QuietUntil(Box::new(outgoing), time)),
        None => Claim::Send(Box::new(outgoing)),
    })
}
