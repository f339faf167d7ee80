//! Taking a fee exactly once, and giving back what is not the office's to keep.
//!
//! An attempt and its idempotency key are stored before the provider hears of them, and at most one
//! attempt is unresolved. One whose reply was lost is looked up, and only then sent again. A decline
//! ends the attempt, so the next method gets a key of its own.
//!
//! After every commit, what has succeeded less what is refunded equals the case's `paid`, and the
//! [ledger] has an entry for all that has moved. It is more while refunds wait for [`recovery`]
//! after a restore, and less only for as long as that is a [discrepancy](discrepancies).

mod attempts;
mod balance;
mod corrections;
pub mod discrepancies;
mod fee_lines;
mod holdings;
pub mod iban;
mod ledger;
mod outside;
mod pretend;
mod providers;
pub mod recovery;
pub mod refunds;
mod sandbox;
mod sending;
mod settling;
mod stripe;
pub mod transfers;

pub use attempts::{Outcome, Shown};
pub use holdings::missing;
use jiff::Timestamp;
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use ledger::{Entry, Kind, Note};
use permit_rules::{Cents, Currency};
pub use providers::{PaymentsConfig, Provider, Providers};
use serde::Serialize;
pub use settling::{Settling, recheck};
pub use stripe::Hint;

use crate::{Office, applications::Application, history::Change, principals::Principal};

/// The `method` of a payment on the provider's own page.
const CHECKOUT: &str = "checkout";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PaymentState {
    /// The provider's answer is not known, or its page is still open.
    Unresolved,
    /// The money was taken, whether or not it has been refunded since.
    Succeeded,
    Declined,
    /// Its page was closed, or it never reached the provider.
    Cancelled,
    /// A clerk has taken it out of the books again.
    Reversed,
}

#[derive(Serialize)]
pub struct Payment {
    #[serde(rename = "id")]
    pub key: String,
    #[serde(skip)]
    application_id: String,
    bill_version: u32,
    pub amount_minor: Cents,
    pub currency: Currency,
    pub provider: Provider,
    /// It came from the sandbox or a test key, whatever the config says now.
    pub pretend: bool,
    pub method: String,
    #[serde(skip)]
    checkout_id: Option<String>,
    charge_id: Option<String>,
    /// The provider could not say whether its page was paid.
    #[serde(skip)]
    is_unclear: bool,
    pub state: PaymentState,
    pub created_at: Timestamp,
}

impl Payment {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            key: row.get("idempotency_key")?,
            application_id: row.get("application_id")?,
            bill_version: row.get("bill_version")?,
            amount_minor: Cents(row.get("amount_minor")?),
            currency: row.parse("currency")?,
            provider: row.parse("provider")?,
            pretend: row.optional("pretend")?.unwrap_or_default(),
            is_unclear: row.get("unclear")?,
            method: row.get("method")?,
            checkout_id: row.optional("checkout_id")?,
            charge_id: row.optional("charge_id")?,
            state: row.parse("state")?,
            created_at: row.get("created_at")?,
        })
    }

    async fn find(reader: &Reader, key: &str) -> lasthop_db::Result<Option<Self>> {
        let query = sql("SELECT * FROM payments WHERE idempotency_key = $1");
        query.bind(key).optional(reader, Self::read).await
    }

    async fn unresolved(reader: &Reader, application_id: &str) -> lasthop_db::Result<Option<Self>> {
        let query =
            sql("SELECT * FROM payments WHERE application_id = $1 AND state = 'unresolved'");
        query.bind(application_id).optional(reader, Self::read).await
    }

    /// Whether it is still for just what the citizen has agreed to and owes.
    fn is_wanted(&self, Application { case, .. }: &Application) -> bool {
        case.bill_to_pay().is_ok_and(|bill| bill.version == self.bill_version)
            && case.due() == self.amount_minor
    }
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Payment>> {
    sql("SELECT * FROM payments WHERE application_id = $1 ORDER BY attempt")
        .bind(&application.id)
        .all(reader, Payment::read)
        .await
}

/// Whether money may be on its way, so that nobody should be asked to pay. An open page is not.
pub async fn is_being_confirmed(
    reader: &Reader,
    application: &Application,
) -> lasthop_db::Result<bool> {
    if application.case.bill_to_pay().is_err() {
        return Ok(false);
    }
    let unresolved = Payment::unresolved(reader, &application.id).await?;
    Ok(unresolved
        .is_some_and(|it| it.method != CHECKOUT || it.charge_id.is_some() || it.is_unclear))
}

impl Office {
    async fn add_payment(
        &self,
        transaction: &Transaction,
        application: &Application,
        amount: Cents,
        (provider, method): (Provider, &str),
        state: PaymentState,
    ) -> lasthop_db::Result<Payment> {
        sql("INSERT INTO payments
                 (idempotency_key, application_id, attempt, bill_version, amount_minor, provider, method, state, created_at, currency, pretend)
             VALUES ($1, $2, (SELECT COUNT(*) + 1 FROM payments WHERE application_id = $2), $3, $4, $5, $6, $7, $8, $9, $10)
             RETURNING *")
            .bind(random_id("pay"))
            .bind(&application.id)
            .bind(application.case.bill_version())
            .bind(amount.0)
            .bind(provider.to_string())
            .bind(method)
            .bind(state.to_string())
            .bind(self.clock.now())
            .bind(application.case.currency().code())
            .bind(self.settings.payments.is_pretend_at(provider))
            .one(transaction, Payment::read)
            .await
    }

    /// For money that has just been found to have arrived. What is late or twice goes back.
    async fn book(
        &self,
        transaction: &Transaction,
        payment: &Payment,
        actor: &Principal,
        note: Note<'_>,
    ) -> lasthop_db::Result<Application> {
        let before = Application::existing(transaction, &payment.application_id).await?;
        let Payment { bill_version, amount_minor, provider, .. } = *payment;
        let held = balance::held(transaction, &before).await?;
        // A transfer first covers what was sent back without a payment, and then a write-off.
        let case = match provider {
            Provider::Transfer => {
                let counted = amount_minor - discrepancies::overpaid(transaction, &before).await?;
                let case = before.case.receive(counted, bill_version);
                case.recover(counted.min(held - case.paid()))
            }
            _ => before.case.receive(amount_minor, bill_version),
        };
        let split = ledger::unbooked(transaction, &before.id, &case).await?.within(amount_minor);
        let (amount, subject) = (amount_minor.0, &payment.key);
        let entry = Entry {
            kind: Kind::Payment,
            subject,
            state: "succeeded",
            amount,
            moved: amount,
            split,
            reverses: None,
            note,
        };
        self.enter(transaction, payment, entry).await?;
        let surplus = held - case.paid();
        self.order_refund(transaction, &case, payment, surplus.min(amount_minor)).await?;
        let change = Change::Paid { bill_version, amount_minor, provider };
        self.advance(transaction, before, case, actor, change).await
    }
}
