//! The `[payments]` table, and what every provider can be asked.

use std::sync::Arc;

use anyhow::Result;
use lasthop_db::Database;
use permit_rules::Refusal;
use serde::{Deserialize, Serialize};

use super::{
    Payment,
    refunds::Refund,
    sandbox::Sandbox,
    stripe::{Stripe, StripeConfig},
};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    Sandbox,
    Stripe,
    Transfer,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaymentsConfig {
    pub provider: Provider,
    /// Lets the sandbox, or a Stripe test key, serve at a public URL.
    #[serde(default)]
    pub trial: bool,
    pub stripe: Option<StripeConfig>,
    /// With it, a bank transfer is offered beside any provider.
    pub transfer: Option<BankAccount>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BankAccount {
    holder: String,
    pub iban: String,
    bic: Option<String>,
}

/// What a provider says of an attempt.
#[derive(Clone, PartialEq, Eq)]
pub enum Answer {
    Taken {
        charge_id: String,
    },
    /// A debit, which may take days.
    UnderWay {
        charge_id: String,
    },
    Declined,
    /// A decline that the citizen can mend on the provider's own page.
    NeedsConfirmation,
    Open {
        checkout_id: String,
        url: String,
    },
    /// Its page has been closed unpaid.
    Closed,
    NeverHeardOf,
    /// It may yet be taken, or have been.
    Unknown,
}

/// What a provider says of a refund.
pub enum RefundAnswer {
    Sent,
    UnderWay,
    /// It has come back, and the town has the money.
    Failed,
    /// It will not be sent, and the citizen may have the money already. With the cause, as a code.
    Refused(String),
    /// It cannot go until the operator has mended something.
    Stuck(&'static str),
    Unknown,
}

/// Each attempt stays with the provider that it began with, even if the config has moved on.
pub struct Providers {
    sandbox: Sandbox,
    pub stripe: Option<Stripe>,
    has_a_test_key: bool,
}

impl PaymentsConfig {
    pub fn cannot_take(&self, currency: permit_rules::Currency) -> Option<&'static str> {
        (self.provider == Provider::Stripe && super::stripe::MISCOUNTED.contains(&currency.code()))
            .then_some("it cannot be taken through Stripe; use payments.provider = \"transfer\"")
    }

    /// The table that `provider` needs, if it is missing.
    pub fn lacks(&self) -> Option<Provider> {
        let is_there = match self.provider {
            Provider::Sandbox => true,
            Provider::Stripe => self.stripe.is_some(),
            Provider::Transfer => self.transfer.is_some(),
        };
        (!is_there).then_some(self.provider)
    }
}

impl Provider {
    /// The refusal does not repeat the token: it might be a card number.
    pub(super) fn check_method(self, method: &str) -> Result<(), Refusal> {
        let advice = match self {
            Self::Sandbox => Sandbox::fault_of(method),
            Self::Stripe => Stripe::fault_of(method),
            Self::Transfer => {
                Some("This office takes bank transfers only. Call pay with no method_token.")
            }
        };
        advice.map_or(Ok(()), |advice| Err(Refusal::because(advice)))
    }
}

impl Providers {
    pub fn new(config: &PaymentsConfig, database: Arc<Database>) -> Result<Self> {
        Ok(Self {
            sandbox: Sandbox(database),
            stripe: config.stripe.clone().map(Stripe::new).transpose()?,
            has_a_test_key: config.is_pretend_at(Provider::Stripe),
        })
    }

    /// `purpose` must be the same each time that an attempt is sent.
    pub(super) async fn charge(
        &self,
        payment: &Payment,
        purpose: &str,
    ) -> lasthop_db::Result<Answer> {
        match (payment.provider, &self.stripe) {
            (Provider::Sandbox, _) => self.sandbox.charge(payment).await,
            (Provider::Stripe, Some(stripe)) => Ok(stripe.charge(payment, purpose).await),
            _ => Ok(Answer::Unknown),
        }
    }

    pub(super) async fn look_up(&self, payment: &Payment) -> lasthop_db::Result<Answer> {
        match (payment.provider, &self.stripe) {
            (Provider::Sandbox, _) => self.sandbox.look_up(payment).await,
            (Provider::Stripe, Some(stripe)) => Ok(stripe.look_up(payment).await),
            _ => Ok(Answer::Unknown),
        }
    }

    /// Safe to repeat.
    pub(super) async fn refund(
        &self,
        refund: &Refund,
        payment: &Payment,
        has_left: bool,
    ) -> lasthop_db::Result<RefundAnswer> {
        match (payment.provider, &self.stripe) {
            (Provider::Sandbox, _) => self.sandbox.refund(refund, payment).await,
            // The test key has gone, and there is no money to give back.
            _ if payment.pretend && !self.has_a_test_key => Ok(RefundAnswer::Sent),
            (Provider::Stripe, Some(stripe)) => Ok(stripe.refund(refund, payment, has_left).await),
            _ => Ok(RefundAnswer::Refused("provider_not_configured".into())),
        }
    }
}
