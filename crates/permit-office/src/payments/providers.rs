//! Puts each question to the provider that the payment began with, even if the config has moved on.

use std::sync::Arc;

use lasthop_db::{Database, Error, Result};
use permit_providers::{Answer, CHECKOUT, PaymentProvider, RefundAnswer, RefundOrder, Stripe};
use permit_rules::{Refusal, refusal};

use super::{sandbox::Sandbox, settings::PaymentsConfig};
use crate::model::{
    payment::{Payment, Provider},
    refund::Refund,
};

pub struct Providers {
    sandbox: Sandbox,
    pub stripe: Option<Stripe>,
    has_a_test_key: bool,
}

/// The refusal does not repeat the token: it might be a card number.
pub fn check_method(provider: Provider, method: &str) -> Result<(), Refusal> {
    match provider {
        Provider::Sandbox if Sandbox::is_a_method(method) => Ok(()),
        Provider::Stripe if Stripe::is_a_method(method) => Ok(()),
        Provider::Sandbox => Err(refusal!("refusal.sandbox-only")),
        Provider::Stripe => Err(refusal!("refusal.not-a-stripe-method")),
        Provider::Transfer | Provider::Cash => Err(refusal!("refusal.transfers-only")),
    }
}

impl Providers {
    pub fn new(config: &PaymentsConfig, database: Arc<Database>) -> anyhow::Result<Self> {
        Ok(Self {
            sandbox: Sandbox(database),
            stripe: config.stripe.clone().map(Stripe::new).transpose()?,
            has_a_test_key: config.is_pretend_at(Provider::Stripe),
        })
    }

    /// `None` for a bank transfer or cash, and for a provider that has left the config.
    fn of(&self, payment: &Payment) -> Option<&dyn PaymentProvider<Error>> {
        match payment.provider {
            Provider::Sandbox => Some(&self.sandbox),
            Provider::Stripe => Some(self.stripe.as_ref()?),
            Provider::Transfer | Provider::Cash => None,
        }
    }

    /// Charges the attempt's method token, or opens its page.
    pub async fn send(&self, payment: &Payment, purpose: &str, status_url: &str) -> Result<Answer> {
        let Some(provider) = self.of(payment) else { return Ok(Answer::Unknown) };
        match payment.method.as_str() {
            CHECKOUT => provider.open_checkout(payment.as_attempt(), purpose, status_url).await,
            _ => provider.charge(payment.as_attempt(), purpose).await,
        }
    }

    pub async fn look_up(&self, payment: &Payment) -> Result<Answer> {
        let Some(provider) = self.of(payment) else { return Ok(Answer::Unknown) };
        provider.look_up(payment.as_attempt()).await
    }

    pub async fn close_checkout(&self, payment: &Payment) -> Result<Answer> {
        let Some(provider) = self.of(payment) else { return Ok(Answer::Unknown) };
        provider.close_checkout(payment.as_attempt()).await
    }

    /// Safe to repeat.
    pub async fn refund(
        &self,
        refund: &Refund,
        payment: &Payment,
        has_outflow: bool,
    ) -> Result<RefundAnswer> {
        // The test key has gone, and there is no money to give back.
        if payment.provider != Provider::Sandbox && payment.pretend && !self.has_a_test_key {
            return Ok(RefundAnswer::Sent);
        }
        let Some(provider) = self.of(payment) else {
            return Ok(RefundAnswer::Refused("provider_not_configured".into()));
        };
        let (key, amount) = (refund.key.as_str(), refund.amount_minor);
        provider
            .refund(RefundOrder { key, amount, payment: payment.as_attempt(), has_outflow })
            .await
    }
}
