//! A closed case loses all that is about a person. What stays is the town's own record: the
//! reference, the place, the times, the outcome and the money.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Result, Transaction, sql};
use permit_rules::{Refusal, Ruling, Statement, Status};

use crate::{
    Office,
    applications::Application,
    history::{self, Change},
    principals::Principal,
};

const DRAFTS_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
const AT_A_TIME: u32 = 100;

/// Each takes the application's id. An event repeats the clerk's words, and a transfer's line on
/// the bank statement may name the payer.
const ERASURES: &[&str] = &[
    "DELETE FROM documents WHERE application_id = $1",
    "UPDATE applications SET last_form = NULL WHERE id = $1",
    "DELETE FROM tickets WHERE application_id = $1",
    "DELETE FROM subscriptions WHERE application_id = $1",
    "DELETE FROM receipts WHERE application_id = $1",
    "DELETE FROM events WHERE application_id = $1",
    "UPDATE payments SET method = idempotency_key, statement_key = NULL WHERE application_id = $1",
    // The lines of a bill's first version are the catalogue's.
    "UPDATE ledger_notes SET words = '' WHERE position IN
         (SELECT position FROM ledger WHERE application_id = $1 AND (kind <> 'fee_line' OR subject <> '1'))",
];

impl Application {
    /// What a clerk added to it now would never be erased.
    pub fn refuse_if_erased(&self) -> Result<(), Refusal> {
        Refusal::if_any(self.is_erased().then(|| "This case has been erased.".into()))
    }

    /// When nothing more can come of it, if it is finished `now`.
    pub fn closed_at(&self, now: Timestamp) -> Option<Timestamp> {
        let case = &self.case;
        let later = [
            (case.status() == Status::Approved).then_some(self.plan.ends_at),
            case.ruling().and_then(Ruling::appeal_by),
            case.lapses_at(),
        ];
        (case.status().is_finished() && !self.is_erased())
            .then(|| later.into_iter().flatten().fold(now, Timestamp::max))
    }
}

impl Office {
    pub(crate) async fn erase_what_is_old(&self, now: Timestamp) -> Result<()> {
        let transaction = self.database.write().await?;
        let drafts = sql("DELETE FROM drafts WHERE created_at <= $1").bind(now - DRAFTS_KEPT);
        let mut is_scrub_due = drafts.run(&transaction).await? > 0;
        transaction.commit().await?;
        while self.erase_some(now).await? {
            is_scrub_due = true;
        }
        if is_scrub_due { self.database.scrub().await } else { Ok(()) }
    }

    /// Says whether there were any. One whose money is still on its way must wait.
    async fn erase_some(&self, now: Timestamp) -> Result<bool> {
        let kept =
            SignedDuration::from_hours(24 * i64::from(self.settings.retention.closed_cases_days));
        let transaction = self.database.write().await?;
        let due = sql("SELECT * FROM applications WHERE closed_at <= $1
             AND NOT EXISTS (SELECT 1 FROM refunds WHERE application_id = id AND refunds.state IN ('unresolved', 'owed', 'held'))
             AND NOT EXISTS (SELECT 1 FROM payments WHERE application_id = id AND payments.state = 'unresolved')
             ORDER BY closed_at LIMIT $2")
            .bind(now - kept)
            .bind(AT_A_TIME)
            .all(&transaction, Application::read)
            .await?;
        let were_any = !due.is_empty();
        for application in due {
            self.erase(&transaction, application).await?;
        }
        transaction.commit().await.map(|()| were_any)
    }

    async fn erase(&self, transaction: &Transaction, application: Application) -> Result<()> {
        for erasure in ERASURES {
            sql(erasure).bind(&application.id).run(transaction).await?;
        }
        history::erase_words(transaction, &application).await?;
        let case = application.case.erased();
        let nobodys =
            Application { citizen: String::new(), statement: Statement::default(), ..application };
        self.advance(transaction, nobodys, case, &Principal::office(), Change::Erased)
            .await
            .map(drop)
    }
}
