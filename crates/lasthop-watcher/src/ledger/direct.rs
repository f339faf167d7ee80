//! A direct notice's life: stored, sent now or at its time, and cancelled or expired.

use std::collections::BTreeSet;

use jiff::Timestamp;
use lasthop_db::{Result, Transaction};

use super::{deliveries::write_new, handle::Ledger, notices::store_one};
use crate::{
    model::{
        delivery::DeliveryState,
        direct::DirectRequest,
        error::{Error, invalid},
        ids::NoticeId,
        new_notice::NewNotice,
        notice::{Notice, NoticeKind, NoticeRef, UNREACHABLE_AFTER},
        stage::{Stage, StoredStage},
        watch::Author,
    },
    store::{contacts, deliveries, new_notices, stages},
};

/// The same key for the same person is the same notice.
pub async fn add_direct(
    ledger: &Ledger,
    transaction: &Transaction,
    request: DirectRequest<'_>,
) -> Result<NoticeId, Error> {
    match new_notices::find_direct(transaction, request.person, request.key).await? {
        Some(earlier) if earlier.digest == request.digest => return Ok(earlier.id),
        Some(_) => return invalid("Idempotency-Key: it was used before, for another notice"),
        None => {}
    }
    let now = ledger.clock.now();
    let (planned_for, expires_at) = (request.planned_for(now)?, request.notice.expires_at);
    if request.author != Author::Host {
        check_voice(ledger, transaction, &request, planned_for.unwrap_or(now)).await?;
    }
    let new = NewNotice::direct(request, planned_for.unwrap_or(now));
    let notice = store_one(transaction, &new).await?;
    if planned_for.is_some() || expires_at.is_some() {
        let stage = planned_for.map(|_| StoredStage::Planned);
        stages::set(transaction, notice.id, stage, planned_for.or(expires_at)).await?;
    }
    if planned_for.is_none() {
        send(ledger, transaction, &notice).await?;
    }
    Ok(notice.id)
}

async fn check_voice(
    ledger: &Ledger,
    transaction: &Transaction,
    request: &DirectRequest<'_>,
    date: Timestamp,
) -> Result<(), Error> {
    let rules = ledger.policy.assistants;
    if !rules.let_speak(request.author) {
        return invalid(
            "an assistant may not send its own words until the operator sets `own_words = true` in [assistants]",
        );
    }
    let used = new_notices::count_with_assistant_words(
        transaction,
        BTreeSet::from([request.person]),
        date,
    )
    .await?;
    if used.first().map_or(0, |it| it.1) >= rules.messages_per_day {
        return Err(Error::TooMany(
            "that day's ration of an assistant's words for this person is used up",
        ));
    }
    Ok(())
}

async fn send(ledger: &Ledger, transaction: &Transaction, notice: &NoticeRef) -> Result<()> {
    let contacts = contacts::active_of(transaction, &notice.person).await?;
    if contacts.is_empty() {
        return ledger.settle(transaction, notice.id).await;
    }
    let escalate = ledger.profiles.direct.rules.escalate.map(|period| period.0);
    write_new(transaction, &ledger.planner().news(notice, &contacts, escalate)).await.map(drop)
}

/// For a notice whose stage has run out: a planned one goes, and a question expires.
pub async fn advance_stage(
    ledger: &Ledger,
    transaction: &Transaction,
    notice: &Notice,
    now: Timestamp,
) -> Result<()> {
    let expires_at = notice.content.question().and_then(|it| it.expires_at);
    if expires_at.is_some_and(|time| time <= now) {
        stages::set(transaction, notice.id, Some(StoredStage::Expired), None).await?;
        return deliveries::cancel_for_notice(transaction, notice.id, "the question has expired")
            .await;
    }
    stages::set(transaction, notice.id, None, expires_at).await?;
    let notice = stages::redate(transaction, notice.id, now, Some(now + UNREACHABLE_AFTER)).await?;
    send(ledger, transaction, &notice).await
}

/// For one that is planned, has reached nobody yet, or waits for its answer.
pub async fn cancel_direct(
    transaction: &Transaction,
    notice: &Notice,
    now: Timestamp,
) -> Result<(), Error> {
    let has_gone_out = notice.deliveries.iter().any(|it| it.state == DeliveryState::Sent);
    match notice.stage(now) {
        _ if notice.kind != NoticeKind::Direct => {
            return invalid("only a direct notice can be cancelled");
        }
        Some(Stage::Cancelled | Stage::Expired) => return Ok(()),
        Some(Stage::Answered) => return invalid("it has been answered already"),
        None if has_gone_out => return invalid("it has been sent already"),
        None | Some(Stage::Planned | Stage::Open) => {}
    }
    if notice.deliveries.is_empty() {
        stages::release_ration(transaction, notice.id).await?;
    }
    stages::set(transaction, notice.id, Some(StoredStage::Cancelled), None).await?;
    stages::redate(transaction, notice.id, notice.created_at.min(now), None).await?;
    Ok(deliveries::cancel_for_notice(transaction, notice.id, "the notice was cancelled").await?)
}
