//! Which lines of the bill the money that the office holds pays for. Real and pretend money have
//! entries of their own, each under a payment of its kind.

use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::Case;

use super::{
    holdings::Holdings,
    ledger::{Entry, Kind, Note},
};
use crate::{Office, applications::Application};

#[derive(PartialEq)]
struct Line {
    pretend: bool,
    kind: String,
    description: String,
}

async fn booked(reader: &Reader, application: &Application) -> Result<Vec<(Line, i64)>> {
    sql("SELECT pretend, l.state, COALESCE(words, '') AS description, CAST(SUM(l.amount_minor) AS BIGINT) AS amount
         FROM ledger l JOIN payments p ON p.idempotency_key = l.payment LEFT JOIN ledger_notes n ON n.position = l.position
         WHERE l.application_id = $1 AND kind = 'fee_line'
         GROUP BY 1, 2, 3 HAVING SUM(l.amount_minor) <> 0 ORDER BY MIN(l.position)")
    .bind(&application.id)
    .all(reader, |row| {
        let (kind, description) = (row.get("state")?, row.get("description")?);
        Ok((Line { pretend: row.get("pretend")?, kind, description }, row.get("amount")?))
    })
    .await
}

/// Pretend money is the older, so it counts for the first lines.
fn paid_for(case: &Case, holdings: &Holdings) -> Vec<(Line, i64)> {
    let case = case.without(case.paid() - holdings.held());
    let (mut pretend_money, mut lines) = (case.paid() - holdings.held_in_real_money(), Vec::new());
    for paid in case.paid_lines() {
        let pretend_part = paid.amount.min(pretend_money);
        pretend_money = pretend_money - pretend_part;
        for (pretend, amount) in [(true, pretend_part), (false, paid.amount - pretend_part)] {
            let (kind, description) = (paid.kind.into(), paid.description.clone());
            lines.push((Line { pretend, kind, description }, amount.0));
        }
    }
    lines
}

impl Office {
    /// Books the difference between what is paid for and what the ledger has.
    pub(super) async fn book_fee_lines(
        &self,
        transaction: &Transaction,
        before: &Case,
        after: &Application,
    ) -> Result<()> {
        let holdings = Holdings::of(transaction, after).await?;
        let undone = |(line, amount): (Line, i64)| (line, before.bill_version(), -amount);
        let mut changes = Vec::from_iter(booked(transaction, after).await?.into_iter().map(undone));
        for (line, amount) in paid_for(&after.case, &holdings) {
            match changes.iter_mut().find(|(other, ..)| *other == line) {
                Some((.., sum)) => *sum += amount,
                None => changes.push((line, after.case.bill_version(), amount)),
            }
        }
        for (line, version, amount) in changes.into_iter().filter(|it| it.2 != 0) {
            let mut payments = holdings.remainders.iter().map(|(payment, _)| payment);
            let Some(payment) = payments.rfind(|it| it.pretend == line.pretend) else { continue };
            let (subject, state) = (&version.to_string(), &line.kind);
            let note = Note { words: &line.description, ..Note::default() };
            let entry =
                Entry { kind: Kind::FeeLine, subject, state, amount, note, ..Entry::default() };
            self.enter(transaction, payment, entry).await?;
        }
        Ok(())
    }

    /// The migration could not tell real money from pretend, and booked each case's lines as one.
    pub(super) async fn separate_pretend_lines(&self, transaction: &Transaction) -> Result<()> {
        let mixed = sql("SELECT * FROM applications WHERE id IN (
                 SELECT application_id FROM payments p WHERE pretend = 1 AND state = 'succeeded' AND EXISTS (
                     SELECT 1 FROM payments WHERE application_id = p.application_id AND pretend = 0 AND state = 'succeeded'))");
        for application in mixed.all(transaction, Application::read).await? {
            let real = Holdings::of(transaction, &application).await?.held_in_real_money();
            let lines = booked(transaction, &application).await?;
            if lines.iter().filter(|(it, _)| !it.pretend).map(|it| it.1).sum::<i64>() != real.0 {
                self.book_fee_lines(transaction, &application.case, &application).await?;
            }
        }
        Ok(())
    }
}
