//! Taking a fee exactly once.
//!
//! An attempt and its idempotency key are stored before the provider hears of them, and at most one
//! attempt is unresolved. A lost reply is settled by repeating that key. A decline ends the attempt,
//! so the next method gets a key of its own.

mod sandbox;

use lasthop_db::{Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Cents, Refusal};
use serde::{Deserialize, Serialize};

use crate::{
    Office, applications::Application, error::Result, history::Change, principals::Citizen,
};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Sandbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PaymentState {
    /// The provider's answer is not known.
    Unresolved,
    Succeeded,
    Declined,
}

#[derive(Serialize)]
pub struct Payment {
    #[serde(skip)]
    idempotency_key: String,
    bill_version: u32,
    amount_minor: Cents,
    method: String,
    state: PaymentState,
}

impl Payment {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            idempotency_key: row.get("idempotency_key")?,
            bill_version: row.get("bill_version")?,
            amount_minor: Cents(row.get("amount_minor")?),
            method: row.get("method")?,
            state: row.parse("state")?,
        })
    }
}

impl Office {
    /// Safe to repeat, also at the same moment: once the bill is paid, it says so and takes nothing.
    pub(crate) async fn pay(
        &self,
        citizen: &Citizen,
        id: &str,
        method: &str,
    ) -> Result<PaymentState> {
        while let Some(payment) = self.start_payment(citizen, id, method).await? {
            let state = match self.settings.payments.provider {
                Provider::Sandbox => sandbox::charge(&self.database, &payment).await?,
            };
            if state != PaymentState::Unresolved {
                self.resolve_payment(citizen, id, &payment, state).await?;
            }
            // If what was declined is an earlier method's attempt, this method has yet to be tried.
            if state != PaymentState::Declined || payment.method == method {
                return Ok(state);
            }
        }
        Ok(PaymentState::Succeeded)
    }

    /// The attempt to put to the provider, or `None` if the bill is paid already.
    async fn start_payment(
        &self,
        citizen: &Citizen,
        id: &str,
        method: &str,
    ) -> Result<Option<Payment>> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        let unresolved =
            sql("SELECT * FROM payments WHERE application_id = $1 AND state = 'unresolved'")
                .bind(&application.id)
                .optional(&transaction, Payment::read)
                .await?;
        let payment = match unresolved {
            None if !application.case.is_paid() => {
                Some(self.new_payment(&transaction, &application, method).await?)
            }
            unresolved => unresolved,
        };
        transaction.commit().await?;
        Ok(payment)
    }

    async fn new_payment(
        &self,
        transaction: &Transaction,
        application: &Application,
        method: &str,
    ) -> Result<Payment> {
        let bill = application.case.bill_to_pay()?;
        match self.settings.payments.provider {
            Provider::Sandbox => sandbox::check_method(method).map_err(Refusal::because)?,
        }
        Ok(sql("INSERT INTO payments
                 (idempotency_key, application_id, attempt, bill_version, amount_minor, method, state, created_at)
             VALUES ($1, $2, (SELECT COUNT(*) + 1 FROM payments WHERE application_id = $2), $3, $4, $5, 'unresolved', $6)
             RETURNING *")
            .bind(random_id("pay"))
            .bind(&application.id)
            .bind(bill.version)
            .bind(bill.total().0)
            .bind(method)
            .bind(self.clock.now())
            .one(transaction, Payment::read)
            .await?)
    }

    async fn resolve_payment(
        &self,
        citizen: &Citizen,
        id: &str,
        payment: &Payment,
        state: PaymentState,
    ) -> Result<()> {
        let transaction = self.database.write().await?;
        let resolved_here = sql(
            "UPDATE payments SET state = $1 WHERE idempotency_key = $2 AND state = 'unresolved'",
        )
        .bind(state.to_string())
        .bind(&payment.idempotency_key)
        .run(&transaction)
        .await?;
        if resolved_here == 1 && state == PaymentState::Succeeded {
            let application = Application::owned(&transaction, citizen, id).await?;
            let case = application.case.settle(payment.bill_version)?;
            let change = Change::Paid { bill_version: payment.bill_version };
            self.advance(&transaction, application, case, citizen.principal(), change).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Asks the provider about an unresolved attempt, so that money that was taken always shows.
    pub(crate) async fn payments(
        &self,
        application: &Application,
    ) -> lasthop_db::Result<Vec<Payment>> {
        let mut payments = sql("SELECT * FROM payments WHERE application_id = $1 ORDER BY attempt")
            .bind(&application.id)
            .all(&self.database, Payment::read)
            .await?;
        for payment in
            payments.iter_mut().filter(|payment| payment.state == PaymentState::Unresolved)
        {
            payment.state = match self.settings.payments.provider {
                Provider::Sandbox => sandbox::look_up(&self.database, payment).await?,
            };
        }
        Ok(payments)
    }
}
