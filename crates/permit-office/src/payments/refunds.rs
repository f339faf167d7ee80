//! Money that goes back, each time to the payment that brought it. A refund is stored with its key
//! in the transaction that causes it, and sent afterwards.

use jiff::{Timestamp, civil::Date};
use lasthop_db::{Reader, Row, Transaction, Work, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Case, Cents, Currency};
use serde::Serialize;

use super::{
    Payment, Provider, Settling, balance, discrepancies,
    ledger::{self, Entry, Kind, Note, Split},
};
use crate::{
    Office,
    applications::Application,
    error::{Result, refuse},
    history::Change,
    principals::Principal,
    restores,
};

pub(super) const PREFIX: &str = "refund";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RefundState {
    Unresolved,
    Succeeded,
    /// No provider can send it, so a clerk must.
    Owed,
    Repaid,
    /// The citizen may have the money already, so nobody sends it. It is a discrepancy.
    Held,
    /// A clerk has found that nothing more is to be sent.
    Settled,
    /// It was offset against what is due, or replaced, or its payment was reversed.
    Cancelled,
}

impl RefundState {
    pub fn is_sent(self) -> bool {
        matches!(self, Self::Succeeded | Self::Repaid)
    }
}

#[derive(Serialize)]
pub struct Refund {
    #[serde(rename = "id")]
    pub key: String,
    pub payment: String,
    #[serde(skip)]
    pub(super) split: Split,
    pub amount_minor: Cents,
    pub state: RefundState,
    pub created_at: Timestamp,
}

impl Refund {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            key: row.get("idempotency_key")?,
            payment: row.get("payment")?,
            amount_minor: Cents(row.get("amount_minor")?),
            split: Split { fees: row.get("fees_minor")?, deposit: row.get("deposit_minor")? },
            state: row.parse("state")?,
            created_at: row.get("created_at")?,
        })
    }

    pub async fn find(reader: &Reader, key: &str) -> lasthop_db::Result<Option<Self>> {
        sql("SELECT * FROM refunds WHERE idempotency_key = $1")
            .bind(key)
            .optional(reader, Self::read)
            .await
    }

    /// It may have left the bank before it was cancelled here.
    pub fn may_have_been_sent(&self, payment: &Payment) -> bool {
        self.state == RefundState::Cancelled && self.payment == payment.key && !payment.pretend
    }

    pub(super) async fn payment(&self, reader: &Reader) -> lasthop_db::Result<Payment> {
        Ok(Payment::find(reader, &self.payment).await?.expect("it is a foreign key"))
    }
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Refund>> {
    sql("SELECT * FROM refunds WHERE application_id = $1 ORDER BY created_at, idempotency_key")
        .bind(&application.id)
        .all(reader, Refund::read)
        .await
}

/// Each one's application by id and reference, and its amount in words. The oldest come first.
pub async fn owed(reader: &Reader) -> lasthop_db::Result<Vec<(String, String, String)>> {
    sql("SELECT id, reference, refunds.amount_minor, currency FROM refunds
         JOIN applications ON id = refunds.application_id JOIN payments ON payments.idempotency_key = payment
         WHERE refunds.state = 'owed' ORDER BY refunds.created_at LIMIT 100")
    .all(reader, |row| {
        let amount = row.parse::<Currency>("currency")?.show(Cents(row.get("amount_minor")?));
        Ok((row.get("id")?, row.get("reference")?, amount))
    })
    .await
}

impl Office {
    /// `case` is as it will be without this money.
    pub(super) async fn order_refund(
        &self,
        transaction: &Transaction,
        case: &Case,
        payment: &Payment,
        amount: Cents,
    ) -> lasthop_db::Result<()> {
        // After a restore it may have been sent already. The recovery orders what has not.
        if amount == Cents::ZERO || restores::unsettled_since(transaction).await?.is_some() {
            return Ok(());
        }
        let state = match payment.provider {
            Provider::Transfer => RefundState::Owed,
            _ => RefundState::Unresolved,
        };
        self.add_refund(transaction, case, payment, amount, state).await
    }

    pub(super) async fn add_refund(
        &self,
        transaction: &Transaction,
        case: &Case,
        payment: &Payment,
        amount: Cents,
        state: RefundState,
    ) -> lasthop_db::Result<()> {
        if amount == Cents::ZERO {
            return Ok(());
        }
        let (key, now) = (random_id(PREFIX), self.clock.now());
        let unbooked = ledger::unbooked(transaction, &payment.application_id, case).await?;
        let split = unbooked.times(-1).within(amount);
        let refund = sql("INSERT INTO refunds (idempotency_key, payment, application_id, amount_minor, fees_minor,
                 deposit_minor, state, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, 'unresolved', $7) RETURNING *")
            .bind(&key)
            .bind(&payment.key)
            .bind(&payment.application_id)
            .bind(amount.0)
            .bind(split.fees)
            .bind(split.deposit)
            .bind(now)
            .one(transaction, Refund::read)
            .await?;
        match state {
            RefundState::Unresolved => Settling::QUEUE.add(transaction, "refunds", &key, now).await,
            state => self.move_refund(transaction, &refund, state, Note::default()).await,
        }
    }

    /// The one way in which a refund's state changes, so that each change is booked.
    pub(super) async fn move_refund(
        &self,
        transaction: &Transaction,
        refund: &Refund,
        state: RefundState,
        note: Note<'_>,
    ) -> lasthop_db::Result<()> {
        let (subject, payment) = (&refund.key, refund.payment(transaction).await?);
        let update = sql("UPDATE refunds SET state = $1 WHERE idempotency_key = $2");
        update.bind(state.to_string()).bind(subject).run(transaction).await?;
        discrepancies::remove(transaction, subject).await?;
        let sign = i64::from(refund.state.is_sent()) - i64::from(state.is_sent());
        let reverses = match sign {
            1 => Some(ledger::last_move(transaction, &payment, subject).await?.0),
            _ => None,
        };
        let (kind, amount) = match reverses {
            Some(_) => (Kind::Reversal, refund.amount_minor.0),
            None => (Kind::Refund, -refund.amount_minor.0),
        };
        let (moved, split) = (sign * refund.amount_minor.0, refund.split.times(sign));
        let entry = Entry {
            kind,
            subject,
            state: &state.to_string(),
            amount,
            moved,
            split,
            reverses,
            note,
        };
        self.enter(transaction, &payment, entry).await
    }

    /// A clerk's word that they have sent it themselves. If it has been cancelled meanwhile, the
    /// case then lacks that money, so `is_meant` says whether they know, given its revision.
    pub(crate) async fn mark_repaid(
        &self,
        clerk: &Principal,
        id: &str,
        key: &str,
        value_date: Option<Date>,
        is_meant: impl Fn(i64) -> bool,
    ) -> Result<Application> {
        self.check_value_date(value_date)?;
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        let refund = of(&transaction, &application).await?.into_iter().find(|it| it.key == key);
        let refund = match refund {
            Some(refund) if refund.state == RefundState::Owed => refund,
            Some(refund) if refund.may_have_been_sent(&refund.payment(&transaction).await?) => {
                application.refuse_if_erased()?;
                if !is_meant(application.revision) {
                    return refuse("This refund has been offset or dropped.");
                }
                refund
            }
            _ => return refuse("This application has no such refund that is still owed."),
        };
        let note = Note { by: Some(clerk), words: "", value_date };
        self.move_refund(&transaction, &refund, RefundState::Repaid, note).await?;
        let case = match refund.state {
            RefundState::Owed => application.case.clone(),
            _ => self.bear_loss(&transaction, &application, balance::SENT_ANYWAY).await?,
        };
        let change = Change::Repaid { amount_minor: refund.amount_minor };
        let application = self.advance(&transaction, application, case, clerk, change).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
