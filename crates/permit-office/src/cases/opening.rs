//! Opens an application, and holds its place.

use jiff::Timestamp;
use lasthop_db::Transaction;
use lasthop_serve::tokens::random_id;
use permit_rules::Town;

use crate::{
    cases::{advance::schedule_lapse, holds, queue},
    model::{
        application::Application, draft::Eligible, error::Result, history::Change, ids::PermitCode,
        principal::Citizen,
    },
    store::{
        applications::{self, NewApplication},
        counters::NUMBERS,
        history,
    },
};

/// The caller has locked the citizen and the land.
pub async fn open(
    transaction: &Transaction,
    citizen: &Citizen,
    eligible: Eligible<'_>,
    town: &Town,
    now: Timestamp,
) -> Result<Application> {
    let number = NUMBERS.next(transaction).await?;
    let new = NewApplication {
        id: random_id("app").into(),
        number,
        reference: town.reference(number, now),
        code: new_permit_code(),
        citizen,
        title: eligible.permit.title.of(town.language()),
        eligible,
    };
    let application = applications::insert(transaction, new, now).await?;
    holds::take(transaction, &application, town).await?;
    schedule_lapse(transaction, &application).await?;
    history::append(transaction, &application, citizen.actor(), &Change::Opened, now).await?;
    queue::track(transaction, &application).await?;
    Ok(application)
}

pub fn new_permit_code() -> PermitCode {
    random_id("permit").into()
}
