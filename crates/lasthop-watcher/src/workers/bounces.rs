//! What a returned mail changes, however it came: piped to `lasthop bounce`, or fetched by IMAP.

use jiff::Timestamp;
use lasthop_channels::email::{Report, ReportKind, Verdict};
use lasthop_db::{Result, Transaction};

pub use crate::model::bounce::Effect;
use crate::{
    ledger::Ledger,
    model::{
        bounce::{Recipient, Returned},
        ids::MessageId,
        selection::{Listed, Selection},
        suppression::Suppression,
    },
    store::{bounces, queues, selections},
};

pub async fn handle_bounce(
    ledger: &Ledger,
    transaction: &Transaction,
    report: &Report,
) -> Result<Effect> {
    if !matches!(report.kind, ReportKind::Failed | ReportKind::Complaint) {
        return Ok(Effect::None);
    }
    for token in &report.tokens {
        let message = MessageId::from(token.as_str());
        let recipients = bounces::recipients_of(transaction, &message).await?;
        if let Some(recipient) = recipients.iter().find(|it| it.can_bounce()) {
            return apply(ledger, transaction, report, &message, recipient).await;
        }
    }
    Ok(Effect::Unmatched)
}

async fn apply(
    ledger: &Ledger,
    transaction: &Transaction,
    report: &Report,
    message: &MessageId,
    recipient: &Recipient,
) -> Result<Effect> {
    let hash = &recipient.hash;
    // A report that is read again must not undo the lifting of a suppression.
    if !bounces::add(transaction, &report.digest).await? {
        return Ok(Effect::None);
    }
    let Some(verdict) = report.verdict() else {
        let reason = "the person marked a mail as spam";
        ledger.suppress(transaction, hash, Suppression::Unsubscribed, reason).await?;
        return Ok(Effect::ContactUnsubscribed);
    };
    let returned = bounces::deliveries_of(transaction, message).await?;
    // The delivery fails first in every case, so that no receipt goes on saying that it was sent.
    let reason = report.reason(recipient.email_address().as_ref());
    let notices = bounces::fail_deliveries(transaction, message, &reason).await?;
    if verdict == Verdict::Dead {
        ledger.suppress(transaction, hash, Suppression::Dead, &reason).await?;
    }
    ledger.settle_all(transaction, notices).await?;
    let mut is_held = false;
    for delivery in returned.iter().filter(|_| verdict == Verdict::Ours) {
        is_held |= resend_later(transaction, delivery, ledger.clock.now()).await?;
    }
    Ok(match verdict {
        Verdict::Dead => Effect::ContactDead,
        _ if is_held => Effect::DeliveryHeld,
        _ => Effect::DeliveryFailed,
    })
}

/// Says whether it will be sent again, which it is not once it is overtaken, seen or stopped.
async fn resend_later(
    transaction: &Transaction,
    delivery: &Returned,
    now: Timestamp,
) -> Result<bool> {
    let Some(resend) = delivery.resend(now) else { return Ok(false) };
    let listed = selections::find(transaction, &Selection::default(), &delivery.id).await?;
    let Some(Ok(lane)) = listed.as_ref().map(Listed::retry_lane) else { return Ok(false) };
    bounces::requeue(transaction, &delivery.id, resend).await?;
    queues::DELIVERIES.add(transaction, lane, delivery.thread.as_str(), resend.at).await?;
    Ok(true)
}
