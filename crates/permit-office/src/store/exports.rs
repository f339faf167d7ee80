//! The rows of the exports. Each is read by a range of its number, so that a long export can pause.

use std::ops::Range;

use jiff::Timestamp;
use lasthop_db::{FromRow, Query, Reader, Result, sql};
use permit_rules::Currency;

use crate::model::{
    application::Application,
    ids::{ApplicationId, PaymentId},
    ledger::EntryKind,
    payment::Provider,
    split::Split,
};

#[derive(FromRow)]
pub struct CaseRow {
    #[row(flatten)]
    pub application: Application,
    pub pretend_payments: i64,
}

/// A ledger entry, with its application's reference, its payment and its note.
#[derive(FromRow)]
pub struct EntryRow {
    pub position: i64,
    pub application_id: ApplicationId,
    pub reference: String,
    pub booked_at: Timestamp,
    pub value_date: Option<String>,
    pub kind: EntryKind,
    pub subject: String,
    pub state: String,
    pub amount_minor: i64,
    pub moved_minor: i64,
    #[row(flatten)]
    pub split: Split,
    pub reverses: Option<i64>,
    pub payment: PaymentId,
    #[row(parse)]
    pub currency: Currency,
    pub provider: Provider,
    pub provider_reference: Option<String>,
    pub method: String,
    pub pretend: bool,
    pub booked_by: Option<String>,
    pub words: Option<String>,
}

/// The numbers of the applications that were opened in these `times`.
pub async fn case_numbers(reader: &Reader, times: &Range<Timestamp>) -> Result<Range<i64>> {
    let query = sql("SELECT COALESCE(MIN(number), 1) AS first, COALESCE(MAX(number), 0) AS last
                 FROM applications WHERE opened_at >= $1 AND opened_at < $2");
    range(reader, query, times).await
}

/// The positions of the entries that were booked in these `times`.
pub async fn entry_positions(reader: &Reader, times: &Range<Timestamp>) -> Result<Range<i64>> {
    let query =
        sql("SELECT COALESCE(MIN(position), 1) AS first, COALESCE(MAX(position), 0) AS last
                 FROM ledger WHERE booked_at >= $1 AND booked_at < $2");
    range(reader, query, times).await
}

async fn range(reader: &Reader, query: Query, times: &Range<Timestamp>) -> Result<Range<i64>> {
    let (first, last): (i64, i64) = query.bind(times.start).bind(times.end).one(reader).await?;
    Ok(first..last + 1)
}

pub async fn cases(
    reader: &Reader,
    numbers: Range<i64>,
    times: &Range<Timestamp>,
) -> Result<Vec<CaseRow>> {
    sql("SELECT *, (SELECT COUNT(*) FROM payments
                 WHERE application_id = id AND payments.state = 'succeeded' AND pretend = 1) AS pretend_payments
             FROM applications
             WHERE number >= $1 AND number < $2 AND opened_at >= $3 AND opened_at < $4 ORDER BY number")
        .bind(numbers.start)
        .bind(numbers.end)
        .bind(times.start)
        .bind(times.end)
        .all(reader)
        .await
}

/// Either the fee lines, or all other entries.
pub async fn entries(
    reader: &Reader,
    of_fee_lines: bool,
    positions: Range<i64>,
    times: &Range<Timestamp>,
) -> Result<Vec<EntryRow>> {
    sql("SELECT l.*, reference, currency, provider, method, pretend, booked_by, words
         FROM ledger l JOIN applications a ON a.id = l.application_id JOIN payments p ON p.idempotency_key = l.payment
             LEFT JOIN ledger_notes n ON n.position = l.position
         WHERE CASE WHEN kind = 'fee_line' THEN 1 ELSE 0 END = $1
             AND l.position >= $2 AND l.position < $3 AND booked_at >= $4 AND booked_at < $5
         ORDER BY l.position")
        .bind(of_fee_lines)
        .bind(positions.start)
        .bind(positions.end)
        .bind(times.start)
        .bind(times.end)
        .all(reader)
        .await
}
