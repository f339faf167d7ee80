//! Bank transfers, which a clerk finds on the statement.

use lasthop_db::sql;
use permit_rules::{Cents, Refusal};

use super::{Payment, PaymentState, Provider};
use crate::{
    Office,
    applications::Application,
    error::{Error, Result, refuse},
    principals::Principal,
};

const LONGEST_MARK: usize = 100;

impl Office {
    /// `mark` names the line of the statement, so that recording it twice counts once.
    pub(crate) async fn record_transfer(
        &self,
        clerk: &Principal,
        id: &str,
        amount: Cents,
        mark: &str,
    ) -> Result<Application> {
        let mark = mark.trim();
        if !(1..=LONGEST_MARK).contains(&mark.chars().count()) || mark.contains(char::is_control) {
            let advice =
                format!("Name the line of the bank statement, in 1 to {LONGEST_MARK} characters.");
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        let transaction = self.database.write().await?;
        let application = Application::named(&transaction, id).await?;
        application.refuse_if_erased()?;
        if amount == Cents::ZERO || !amount.is_a_price() {
            let advice =
                format!("The amount is {}, and not 0.", application.case.currency().range());
            return Err(Error::Invalid(Refusal::because(advice)));
        }
        let recorded = sql("SELECT * FROM payments WHERE provider = 'transfer' AND method = $1");
        let is_unagreed =
            application.case.due() > Cents::ZERO && application.case.bill_to_pay().is_err();
        let application = match recorded.bind(mark).optional(&transaction, Payment::read).await? {
            Some(same) if same.amount_minor == amount && same.application_id == application.id => {
                application
            }
            Some(other) => {
                let reference =
                    Application::existing(&transaction, &other.application_id).await?.reference;
                return refuse(format!(
                    "That line of the statement is recorded already: {} for {reference}.",
                    other.currency.show(other.amount_minor)
                ));
            }
            // It would all be owed back, only for the citizen to send it again.
            None if is_unagreed => {
                return refuse("Record it once the citizen has agreed to the fees that stand.");
            }
            None => {
                let by = (Provider::Transfer, mark);
                let payment = self
                    .add_payment(&transaction, &application, amount, by, PaymentState::Succeeded)
                    .await?;
                self.book(&transaction, &payment, clerk).await?
            }
        };
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
