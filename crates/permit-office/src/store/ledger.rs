//! The ledger's entries, and the notes beside them.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};

use super::locks::{APPLICATION, NUMBERING, WHOLE};
use crate::model::{
    fee_line::PaidLine,
    holdings::Settled,
    ids::ApplicationId,
    ledger::{Entry, Movement, Note, Subject},
    outflow::BookedOutflow,
    payment::Payment,
    principal::Principal,
    split::Split,
};

pub async fn add(
    transaction: &Transaction,
    payment: &Payment,
    entry: Entry<'_>,
    now: Timestamp,
) -> Result<()> {
    debug_assert!(APPLICATION.is_held(transaction, &payment.application_id));
    NUMBERING.take(transaction, WHOLE).await?;
    let Note { by, words, value_date } = entry.note;
    let position: i64 = sql("INSERT INTO ledger (position, application_id, payment, booked_at, value_date, kind, subject,
                 state, amount_minor, moved_minor, fees_minor, deposit_minor, reverses, provider_reference)
             VALUES ((SELECT COALESCE(MAX(position), 0) + 1 FROM ledger), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12,
                 (SELECT charge_id FROM payments WHERE idempotency_key = $2))
             RETURNING position")
        .bind(&payment.application_id)
        .bind(&payment.key)
        .bind(now)
        .bind(value_date.map(|day| day.to_string()))
        .bind(entry.kind)
        .bind(entry.subject.to_string())
        .bind(entry.state.to_string())
        .bind(entry.amount)
        .bind(entry.moved)
        .bind(entry.split.fees)
        .bind(entry.split.deposit)
        .bind(entry.reverses)
        .one(transaction)
        .await?;
    if by.is_some() || !words.is_empty() {
        sql("INSERT INTO ledger_notes (position, booked_by, words) VALUES ($1, $2, $3)")
            .bind(position)
            .bind(by.map(Principal::to_string).unwrap_or_default())
            .bind(words)
            .execute(transaction)
            .await?;
    }
    Ok(())
}

/// What the books have for the application once its refunds are sent, in parts.
pub async fn splits(reader: &Reader, application: &ApplicationId) -> Result<Vec<Split>> {
    sql("SELECT fees_minor, deposit_minor FROM ledger WHERE application_id = $1
         UNION ALL SELECT -fees_minor, -deposit_minor FROM refunds
         WHERE application_id = $1 AND state IN ('unresolved', 'owed', 'held')")
    .bind(application)
    .all(reader)
    .await
}

/// The last entry that moved money for `subject`, which is the payment or one of its refunds.
pub async fn last_movement(
    reader: &Reader,
    payment: &Payment,
    subject: &Subject,
) -> Result<Movement> {
    sql("SELECT * FROM ledger WHERE application_id = $1 AND subject = $2 AND moved_minor <> 0
         ORDER BY position DESC LIMIT 1")
    .bind(&payment.application_id)
    .bind(subject.to_string())
    .one(reader)
    .await
}

pub async fn settled_refunds(reader: &Reader, application: &ApplicationId) -> Result<Vec<Settled>> {
    sql("SELECT subject, amount_minor FROM ledger
             WHERE application_id = $1 AND kind = 'settlement' AND state = 'refund_without_payment'")
        .bind(application)
        .all(reader)
        .await
}

pub async fn fee_lines(reader: &Reader, application: &ApplicationId) -> Result<Vec<PaidLine>> {
    sql("SELECT pretend, l.state, COALESCE(words, '') AS description, CAST(SUM(l.amount_minor) AS BIGINT) AS amount
         FROM ledger l JOIN payments p ON p.idempotency_key = l.payment LEFT JOIN ledger_notes n ON n.position = l.position
         WHERE l.application_id = $1 AND kind = 'fee_line'
         GROUP BY 1, 2, 3 HAVING SUM(l.amount_minor) <> 0 ORDER BY MIN(l.position)")
        .bind(application)
        .all(reader)
        .await
}

pub async fn outflows(reader: &Reader, payment: &Payment) -> Result<Vec<BookedOutflow>> {
    sql("SELECT subject, moved_minor FROM ledger
         WHERE application_id = $1 AND payment = $2 AND kind IN ('dispute', 'outside_refund')")
    .bind(&payment.application_id)
    .bind(&payment.key)
    .all(reader)
    .await
}
