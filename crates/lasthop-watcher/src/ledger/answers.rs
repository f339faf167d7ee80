//! Takes a person's answer to a notice.

use lasthop_db::{Result, Transaction};
use lasthop_wire::handoff::NoticeState;

use super::{handle::Ledger, receipts};
use crate::{
    model::{notice::Notice, settlement::Settlement, stage::Stage},
    store::{deliveries, progress, stages},
};

/// `choice` counts from 0. Says whether it stands, which it also does if it was given before.
pub async fn take(
    ledger: &Ledger,
    transaction: &Transaction,
    notice: &Notice,
    choice: usize,
) -> Result<bool> {
    let Some(answer) = notice.content.question().and_then(|it| it.choices.get(choice)) else {
        return Ok(false);
    };
    let (id, now) = (notice.id, ledger.clock.now());
    if notice.stage(now) != Some(Stage::Open) {
        return Ok(notice.course.answer.as_ref() == Some(answer));
    }
    stages::set_answer(transaction, id, answer, now).await?;
    progress::set_seen(transaction, id, now).await?;
    deliveries::cancel_for_notice(transaction, id, "the question was answered").await?;
    // There is a receipt even if the last one said that it was seen.
    let mut settlement = Settlement::default();
    for progress in progress::of(transaction, &[id], ledger.receivers.exist()).await? {
        settlement.report_anew(&progress, NoticeState::Seen, &ledger.receivers, now);
    }
    receipts::write(transaction, settlement).await.map(|()| true)
}
