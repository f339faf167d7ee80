//! The `[payments]` table.

use lasthop_serve::public_url::PublicUrl;
use permit_providers::{Stripe, StripeConfig};
use permit_rules::Currency;
use serde::{Deserialize, Serialize};

use crate::model::payment::Provider;

#[derive(Clone, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BankAccount {
    pub holder: String,
    pub iban: String,
    pub bic: Option<String>,
}

impl PaymentsConfig {
    pub fn cannot_take(&self, currency: Currency) -> Option<&'static str> {
        (self.provider == Provider::Stripe && Stripe::miscounts(currency))
            .then_some("it cannot be taken through Stripe; use payments.provider = \"transfer\"")
    }

    /// What is wrong with `provider`.
    pub fn fault(&self) -> Option<&'static str> {
        match self.provider {
            Provider::Stripe if self.stripe.is_none() => Some("it needs a [payments.stripe] table"),
            Provider::Transfer if self.transfer.is_none() => {
                Some("it needs a [payments.transfer] table")
            }
            Provider::Cash => {
                Some("choose sandbox, stripe or transfer: a clerk can take cash beside each")
            }
            _ => None,
        }
    }

    /// Money from the sandbox or a Stripe test key is pretend.
    pub(super) fn is_pretend_at(&self, provider: Provider) -> bool {
        match provider {
            Provider::Sandbox => true,
            Provider::Stripe => self.stripe.as_ref().is_some_and(|it| it.has_a_test_key()),
            Provider::Transfer | Provider::Cash => false,
        }
    }

    /// Whether a payment made now moves no money.
    pub fn is_pretend(&self) -> bool {
        self.is_pretend_at(self.provider)
    }

    /// What is wrong with these settings on a public address.
    pub fn pretend_in_public(&self) -> Option<&'static str> {
        self.is_pretend().then_some(match self.provider {
            Provider::Sandbox => "the sandbox is on a public address, so anyone can pay with no money",
            _ => "payments.stripe.secret_key is a test key on a public address, so anyone can pay with no money",
        })
    }

    pub fn refusal_to_serve(&self, public_url: &PublicUrl) -> Option<&'static str> {
        self.pretend_in_public().filter(|_| !self.trial && !public_url.is_loopback())
    }
}
