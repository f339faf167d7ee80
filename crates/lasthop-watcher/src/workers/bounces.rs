//! What a returned mail changes, however it came: piped to `lasthop bounce`, or fetched by IMAP.

use jiff::Timestamp;
use lasthop_channels::email::{Report, ReportKind, Verdict};
use lasthop_db::{Database, Result, Transaction};

pub use crate::model::bounce::Effect;
use crate::{
    ledger::Ledger,
    model::{
        bounce::{Recipient, Returned},
        ids::MessageId,
        selection::{Listed, Selection},
        suppression::Suppression,
    },
    store::{bounces, deadlocks::despite_deadlocks, locking, locks::ADDRESS, queues, selections},
};

/// Handles one returned mail, in a transaction of its own.
pub async fn record_bounce(
    database: &Database,
    ledger: &Ledger,
    report: &Report,
) -> Result<Effect> {
    despite_deadlocks(|| async {
        let transaction = database.write().await?;
        lock_for(&transaction, &[report]).await?;
        let effect = handle_bounce(ledger, &transaction, report).await?;
        transaction.commit().await.map(|()| effect)
    })
    .await
}

/// Locks the addresses that the reports are about, everyone who has one, and whoever got the mails.
pub async fn lock_for(transaction: &Transaction, reports: &[&Report]) -> Result<()> {
    let (mut addresses, mut notices) = (Vec::new(), Vec::new());
    for report in reports {
        for token in &report.tokens {
            let message = MessageId::from(token.as_str());
            for recipient in bounces::recipients_of(transaction, &message).await? {
                addresses.push(recipient.hash);
                notices.push(recipient.notice);
            }
        }
    }
    locking::notices(transaction, &notices, &addresses).await
}

/// The caller has called [`lock_for`].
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
    debug_assert!(ADDRESS.is_held(transaction, hash));
    // A report that is read again must not undo the lifting of a suppression.
    if !bounces::add(transaction, &report.digest, ledger.clock.now()).await? {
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
