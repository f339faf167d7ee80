//! The tool that pays the agreed fees.

use permit_rules::{Refusal, phrase, refusal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tool::{Call, Effect, Stop, Tool};
use crate::model::attempt::Outcome;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pay {
    /// A payment provider's token, never a card number. Leave it out to get a page on which the
    /// citizen pays, and any bank details. On the sandbox: sandbox_ok.
    method_token: Option<String>,
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Receipt {
    paid: bool,
    reason: Option<String>,
    /// If not paid, how to go on.
    retry: Option<Retry>,
    /// True if this office's payments move no real money. Tell the citizen so.
    sandbox: bool,
    reference: String,
    status_url: String,
    /// Where the citizen can sign up to be told of the decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    notify_url: Option<String>,
    /// Once the bill is paid: its receipt, for the citizen once they have signed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    receipt_url: Option<String>,
    /// While it is not paid, if the office takes transfers.
    #[serde(skip_serializing_if = "Option::is_none")]
    bank_transfer: Option<BankTransfer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<&'static str>,
    reasons: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct BankTransfer {
    holder: String,
    iban: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    bic: Option<String>,
    /// What the transfer must quote.
    reference: String,
    amount_minor: i64,
    /// The same in words, with its currency.
    amount: String,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Retry {
    SameCall,
    OtherMethod,
    PaymentUrl,
}

impl Tool for Pay {
    const NAME: &str = "pay";
    const DESCRIPTION: &str = "Pay the agreed fees, which sends the application to a clerk. Safe to repeat: it never \
        charges twice. The decision comes later, so give the citizen the reference, status_url and any notify_url.";
    const EFFECT: Effect = Effect::Binds;
    type Output = Receipt;

    async fn call(self, call: Call<'_>) -> Result<Receipt, Stop> {
        let (handles, application) = (call.handles, call.application(self.application_id).await?);
        let outcome =
            match self.method_token.as_deref().map(str::trim).filter(|token| !token.is_empty()) {
                Some(token) => handles.payments.pay(&call.citizen, &application.id, token).await?,
                None => handles.payments.outcome_without_token(application.clone()).await?,
            };
        let (reason, retry) = match outcome {
            Outcome::Paid => None,
            Outcome::Declined => Some((phrase!("refusal.payment-declined"), Retry::OtherMethod)),
            Outcome::NeedsConfirmation => Some((phrase!("refusal.bank-asks"), Retry::PaymentUrl)),
            Outcome::NotAttempted | Outcome::GoTo(_) => {
                Some((phrase!("refusal.no-method"), Retry::PaymentUrl))
            }
            Outcome::Unknown => Some((phrase!("refusal.reply-lost"), Retry::SameCall)),
        }
        .unzip();
        let reason = reason.map(|reason| call.say(reason));
        let (due, settings) = (application.case.due(), handles.payments.settings());
        let is_to_pay = matches!(retry, Some(Retry::OtherMethod | Retry::PaymentUrl));
        let bank_transfer =
            settings.transfer.clone().filter(|_| is_to_pay).map(|account| BankTransfer {
                holder: account.holder,
                iban: account.iban,
                bic: account.bic,
                reference: application.reference.clone(),
                amount_minor: due.0,
                amount: application.case.currency().of(due).written(call.language),
            });
        let application = call.application(Some(application.id.to_string())).await?;
        Ok(Receipt {
            receipt_url: application
                .paid_bill()
                .filter(|_| reason.is_none())
                .map(|_| handles.cases.status_url(&application) + "/receipt"),
            paid: reason.is_none(),
            sandbox: handles.payments.is_pretend(&application).await?,
            status_url: handles.cases.status_url(&application),
            notify_url: handles.tickets.notify_url(&application),
            reference: application.reference,
            next: retry.map(|it| it.explained(bank_transfer.is_some())),
            bank_transfer,
            reasons: Vec::from_iter(reason.clone()),
            reason,
            retry,
        })
    }

    /// The usual refusal quotes the value, which may be a card number.
    async fn on_bad_arguments(_: Call<'_>, _: Refusal) -> Result<Receipt, Stop> {
        Err(refusal!("refusal.pay-arguments").into())
    }

    fn refused(reasons: &[String]) -> Value {
        json!({"paid": false, "reason": reasons.join(" ")})
    }
}

impl Retry {
    fn explained(self, takes_transfers: bool) -> &'static str {
        match self {
            Self::SameCall => {
                "Call pay again with the same arguments. If that says the same, stop: the office finds out by itself, and check_status shows it later."
            }
            Self::OtherMethod => {
                "Ask the citizen for another method_token, or give them the payment_url."
            }
            Self::PaymentUrl if takes_transfers => {
                "Give the citizen the details in bank_transfer, and the payment_url. A transfer takes some days to be recorded, and check_status then shows it."
            }
            Self::PaymentUrl => {
                "Give the citizen the payment_url. When they say that they have paid there, call check_status."
            }
        }
    }
}
