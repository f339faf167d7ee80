//! The books. An entry is added in the transaction that causes it, and is never changed.
//!
//! What an entry moves is fees, a deposit, or unallocated: a surplus, or money that left behind the
//! office's back. Words that may name someone are a note beside the entry, where erasure reaches them.

use jiff::civil::Date;
use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::{Case, Cents};

use super::{Payment, PaymentState};
use crate::{Office, applications::Application, principals::Principal};

#[derive(Clone, Copy, Default, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    #[default]
    Payment,
    Refund,
    Reversal,
    Dispute,
    /// One that was made in the provider's dashboard.
    OutsideRefund,
    /// A clerk has settled a discrepancy.
    Settlement,
    /// Money changes its purpose and stays, as when a deposit is kept.
    Allocation,
    FeeLine,
}

/// In minor units, negative for money that leaves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Split {
    pub fees: i64,
    pub deposit: i64,
}

/// What a clerk adds to an entry.
#[derive(Clone, Copy, Default)]
pub struct Note<'a> {
    pub by: Option<&'a Principal>,
    pub words: &'a str,
    pub value_date: Option<Date>,
}

#[derive(Default)]
pub struct Entry<'a> {
    pub kind: Kind,
    pub subject: &'a str,
    pub state: &'a str,
    pub amount: i64,
    pub moved: i64,
    pub split: Split,
    pub reverses: Option<i64>,
    pub note: Note<'a>,
}

impl Split {
    pub fn times(self, factor: i64) -> Self {
        Self { fees: self.fees * factor, deposit: self.deposit * factor }
    }

    /// As much of it as `amount` covers.
    pub fn within(self, Cents(amount): Cents) -> Self {
        let deposit = self.deposit.clamp(0, amount);
        Self { fees: self.fees.clamp(0, amount - deposit), deposit }
    }
}

/// What the case counts as paid, less what the books have for it once its refunds are sent.
pub async fn unbooked(reader: &Reader, application_id: &str, case: &Case) -> Result<Split> {
    let (deposit, fees) = (case.deposit_paid().0, (case.paid() - case.deposit_paid()).0);
    let parts: Vec<(i64, i64)> =
        sql("SELECT fees_minor, deposit_minor FROM ledger WHERE application_id = $1
         UNION ALL SELECT -fees_minor, -deposit_minor FROM refunds
         WHERE application_id = $1 AND state IN ('unresolved', 'owed', 'held')")
        .bind(application_id)
        .all(reader, |row| Ok((row.get("fees_minor")?, row.get("deposit_minor")?)))
        .await?;
    let less = |rest: Split, (fees, deposit): (i64, i64)| Split {
        fees: rest.fees - fees,
        deposit: rest.deposit - deposit,
    };
    Ok(parts.into_iter().fold(Split { fees, deposit }, less))
}

/// The last entry that moved money for `subject`: its position, and what the money was for.
pub async fn last_move(reader: &Reader, payment: &Payment, subject: &str) -> Result<(i64, Split)> {
    sql("SELECT * FROM ledger WHERE application_id = $1 AND subject = $2 AND moved_minor <> 0
         ORDER BY position DESC LIMIT 1")
    .bind(&payment.application_id)
    .bind(subject)
    .one(reader, |row| {
        let split = Split { fees: row.get("fees_minor")?, deposit: row.get("deposit_minor")? };
        Ok((row.get("position")?, split))
    })
    .await
}

/// The payment under which entries about the case as a whole are booked.
pub async fn last_payment(reader: &Reader, application: &Application) -> Result<Option<Payment>> {
    let payments = super::of(reader, application).await?;
    let has_arrived =
        |it: &Payment| matches!(it.state, PaymentState::Succeeded | PaymentState::Reversed);
    Ok(payments.into_iter().rfind(has_arrived))
}

impl Office {
    pub(super) async fn enter(
        &self,
        transaction: &Transaction,
        payment: &Payment,
        entry: Entry<'_>,
    ) -> Result<()> {
        let Note { by, words, value_date } = entry.note;
        let position: i64 = sql("INSERT INTO ledger (position, application_id, payment, booked_at, value_date, kind, subject,
                 state, amount_minor, moved_minor, fees_minor, deposit_minor, reverses, provider_reference)
             VALUES ((SELECT COALESCE(MAX(position), 0) + 1 FROM ledger), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12,
                 (SELECT charge_id FROM payments WHERE idempotency_key = $2))
             RETURNING position")
            .bind(&payment.application_id)
            .bind(&payment.key)
            .bind(self.clock.now())
            .bind(value_date.map(|day| day.to_string()))
            .bind(entry.kind.to_string())
            .bind(entry.subject)
            .bind(entry.state)
            .bind(entry.amount)
            .bind(entry.moved)
            .bind(entry.split.fees)
            .bind(entry.split.deposit)
            .bind(entry.reverses)
            .one(transaction, |row| row.get("position"))
            .await?;
        if by.is_some() || !words.is_empty() {
            sql("INSERT INTO ledger_notes (position, booked_by, words) VALUES ($1, $2, $3)")
                .bind(position)
                .bind(by.map(Principal::to_string).unwrap_or_default())
                .bind(words)
                .run(transaction)
                .await?;
        }
        Ok(())
    }

    /// Books how the purpose of the case's money has changed.
    pub(super) async fn allocate(
        &self,
        transaction: &Transaction,
        before: &Case,
        after: &Application,
    ) -> Result<()> {
        let Some(payment) = last_payment(transaction, after).await? else { return Ok(()) };
        let split = unbooked(transaction, &after.id, &after.case).await?;
        if split != Split::default() {
            let entry = Entry { kind: Kind::Allocation, split, ..Entry::default() };
            self.enter(transaction, &payment, entry).await?;
        }
        self.book_fee_lines(transaction, before, after).await
    }
}
