//! What came of a job, and the locks that recording it takes.
//!
//! A job that changes no delivery takes none. Whoever gives its thread work also adds its job.

use std::collections::HashSet;

use lasthop_channels::Attempt;
use lasthop_db::{Job, Result, Transaction};

use super::claim::Skip;
use crate::{
    model::{
        ids::{AddressHash, NoticeId},
        outgoing::Outgoing,
        suppression::Suppression,
    },
    store::{
        contacts, locking,
        locks::{ADDRESS, PERSON},
    },
};

pub enum Report {
    Skipped(Skip),
    Tried(Box<Outgoing>, Attempt),
}

impl Report {
    /// The notice whose delivery changes.
    fn notice(&self) -> Option<NoticeId> {
        match self {
            Self::Tried(outgoing, _) | Self::Skipped(Skip::QuietUntil(outgoing, _)) => {
                Some(outgoing.notice_id)
            }
            Self::Skipped(Skip::Unwanted(leftover)) => Some(leftover.notice),
            Self::Skipped(_) => None,
        }
    }

    /// It is suppressed for everyone who has it.
    fn suppressed_address(&self) -> Option<AddressHash> {
        let Self::Tried(outgoing, attempt) = self else { return None };
        Suppression::after(&attempt.outcome).map(|_| AddressHash::of(&outgoing.address))
    }
}

pub async fn lock(transaction: &Transaction, batch: &[(&Job, &Report)]) -> Result<()> {
    let dead = Vec::from_iter(batch.iter().filter_map(|(_, report)| report.suppressed_address()));
    locking::notices(transaction, &notices(batch), &dead).await
}

pub async fn lock_free(transaction: &Transaction, batch: &[(&Job, &Report)]) -> Result<Vec<bool>> {
    let free: HashSet<_> =
        locking::free_notices(transaction, &notices(batch)).await?.into_iter().collect();
    let mut has_locks = Vec::with_capacity(batch.len());
    for (_, report) in batch {
        let has_person = report.notice().is_none_or(|notice| free.contains(&notice));
        has_locks.push(match report.suppressed_address() {
            Some(address) if has_person => lock_free_address(transaction, &address).await?,
            _ => has_person,
        });
    }
    Ok(has_locks)
}

async fn lock_free_address(transaction: &Transaction, address: &AddressHash) -> Result<bool> {
    ADDRESS.take_free(transaction, [address]).await?;
    if !ADDRESS.is_held(transaction, address) {
        return Ok(false);
    }
    let contacts = contacts::with_identity(transaction, address).await?;
    let people = Vec::from_iter(contacts.into_iter().map(|contact| contact.person));
    PERSON.take_free(transaction, &people).await?;
    Ok(people.iter().all(|person| PERSON.is_held(transaction, person)))
}

fn notices(batch: &[(&Job, &Report)]) -> Vec<NoticeId> {
    batch.iter().filter_map(|(_, report)| report.notice()).collect()
}
