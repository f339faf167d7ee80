//! Keeps what the office holds for a case equal to what the case has paid.

use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::{Case, Cents};

use super::{
    PaymentState,
    discrepancies::{self, Discrepancy, Kind},
    holdings::Holdings,
    ledger::Note,
    refunds::{self, Refund, RefundState},
};
use crate::{Office, applications::Application, history::Change, principals::Principal};

/// The causes of a shortfall.
pub(super) const REVERSED: &str = "transfer_reversed";
pub(super) const SENT_ANYWAY: &str = "cancelled_refund_sent";

/// What has been taken for it, less what is refunded.
pub(super) async fn held(reader: &Reader, application: &Application) -> Result<Cents> {
    Ok(Holdings::of(reader, application).await?.held())
}

pub(super) async fn owed(reader: &Reader, application: &Application) -> Result<Vec<Refund>> {
    let mut refunds = refunds::of(reader, application).await?;
    refunds.retain(|it| it.state == RefundState::Owed);
    Ok(refunds)
}

impl Office {
    /// Before a transition is stored: what a clerk has yet to send back pays what is due, as far
    /// as the citizen has agreed to that.
    pub(crate) async fn offset(
        &self,
        transaction: &Transaction,
        application: &Application,
        mut case: Case,
        change: &Change,
    ) -> Result<Case> {
        let is_reopened = matches!(change, Change::Reopened { .. });
        if is_reopened {
            case = case.without(case.paid() - held(transaction, application).await?);
        } else if case.bill_to_pay().is_err() {
            return Ok(case);
        }
        let is_agreed = !is_reopened || case.was_agreed_before_reopening();
        let usable = |it: &Refund| match is_agreed {
            true => it.amount_minor,
            false => Cents(it.split.fees + it.split.deposit),
        };
        let after = case.offset(owed(transaction, application).await?.iter().map(usable).sum());
        self.keep_back(transaction, application, &after, after.paid() - case.paid()).await?;
        Ok(after)
    }

    /// An earlier version left cases both due and owed. One that is owed from a charge is left
    /// out, since a dispute may have taken that money.
    pub(super) async fn offset_stored_cases(&self, transaction: &Transaction) -> Result<()> {
        let owed_to = sql("SELECT * FROM applications WHERE finished = 0 AND id IN (
                 SELECT r.application_id FROM refunds r JOIN payments p ON p.idempotency_key = r.payment
                 WHERE r.state = 'owed' GROUP BY r.application_id
                 HAVING MIN(CASE WHEN provider = 'transfer' THEN 1 ELSE 0 END) = 1)");
        for application in owed_to.all(transaction, Application::read).await? {
            let case = application.case.clone();
            if case.bill_to_pay().is_ok() {
                let owed = owed(transaction, &application).await?;
                let amount_minor = case.due().min(owed.iter().map(|it| it.amount_minor).sum());
                let change = Change::Offset { amount_minor };
                self.advance(transaction, application, case, &Principal::office(), change).await?;
            }
        }
        Ok(())
    }

    /// Gives the case as it is once money has turned out to be gone. Refunds that are still owed
    /// take its place. The rest is due again, or is a shortfall if the case has ended.
    pub(super) async fn bear_loss(
        &self,
        transaction: &Transaction,
        application: &Application,
        cause: &str,
    ) -> Result<Case> {
        let case = &application.case;
        let holdings = Holdings::of(transaction, application).await?;
        let lacking = (case.paid() - holdings.held()) + holdings.deficit();
        self.keep_back(transaction, application, case, lacking).await?;
        let missing = super::missing(transaction, application).await?;
        if !case.status().is_finished() {
            return Ok(case.without(missing));
        }
        if missing > Cents::ZERO {
            Discrepancy::of(application, &application.id, Kind::Shortfall, cause, missing)
                .note(transaction)
                .await?;
        }
        Ok(case.clone())
    }

    /// Takes up to `amount` off the refunds that a clerk has yet to send.
    async fn keep_back(
        &self,
        transaction: &Transaction,
        application: &Application,
        case: &Case,
        mut amount: Cents,
    ) -> Result<()> {
        for refund in owed(transaction, application).await? {
            if amount == Cents::ZERO {
                break;
            }
            let payment = refund.payment(transaction).await?;
            self.move_refund(transaction, &refund, RefundState::Cancelled, Note::default()).await?;
            let rest = refund.amount_minor - amount;
            self.add_refund(transaction, case, &payment, rest, RefundState::Owed).await?;
            amount = amount - refund.amount_minor;
        }
        Ok(())
    }

    /// After a transition: refunds down to what the case has paid, from the latest payments first,
    /// and books what the rest is for. A step that is repeated after a restore refunds nothing twice.
    pub(crate) async fn balance(
        &self,
        transaction: &Transaction,
        before: &Case,
        after: &Application,
    ) -> Result<()> {
        let holdings = Holdings::of(transaction, after).await?;
        let held = holdings.held();
        for (refund, amount) in &holdings.uncovered {
            if *amount == Cents::ZERO {
                discrepancies::remove(transaction, &refund.key).await?;
                continue;
            }
            let is_reversed = refund.payment(transaction).await?.state == PaymentState::Reversed;
            let cause = if is_reversed { REVERSED } else { SENT_ANYWAY };
            Discrepancy::of(after, &refund.key, Kind::RefundWithoutPayment, cause, *amount)
                .note(transaction)
                .await?;
        }
        discrepancies::update_shortfall(transaction, after, after.case.paid() - held).await?;
        let mut surplus = held - after.case.paid();
        for (payment, rest) in holdings.remainders.iter().rev() {
            self.order_refund(transaction, &after.case, payment, surplus.min(*rest)).await?;
            surplus = surplus - *rest;
        }
        self.allocate(transaction, before, after).await
    }
}
