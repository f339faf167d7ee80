//! Stripe as a provider, and what only Stripe can be asked.

use futures_util::FutureExt;
use jiff::Timestamp;
use lasthop_serve::tokens::Token;
use permit_rules::{Cents, Currency};

use super::{
    api::Api,
    charges,
    config::StripeConfig,
    recovery, refunds,
    webhook::{self, Hint},
};
use crate::{
    answers::{Answer, RefundAnswer},
    books::{Books, Outflow},
    provider::{Attempt, PaymentProvider, RefundOrder, Reply},
};

pub struct Stripe {
    api: Api,
    webhook_secret: Token,
}

impl Stripe {
    pub fn new(config: StripeConfig) -> reqwest::Result<Self> {
        let StripeConfig { secret_key, webhook_secret, api_url, .. } = config;
        Ok(Self { api: Api::new(api_url, secret_key)?, webhook_secret })
    }

    /// Whether Stripe counts this currency in other minor units than ISO 4217 does.
    pub fn miscounts(currency: Currency) -> bool {
        ["ISK", "MGA", "UGX"].contains(&currency.code())
    }

    /// In some currencies Stripe wants more, and then declines.
    pub fn smallest_charge(currency: Currency) -> Cents {
        Cents(if currency.code() == "GBP" { 30 } else { 50 })
    }

    /// Whether Stripe could take it. What looks like a card number is never sent on.
    pub fn is_a_method(method: &str) -> bool {
        let is_id = |rest: &str| {
            rest.len() < 250 && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let has_a_number = method
            .replace('_', "")
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() >= 13);
        !has_a_number && method.strip_prefix("pm_").is_some_and(is_id)
    }

    /// Tries the secret key with requests that change nothing.
    pub async fn check_connection(&self) -> Result<(), &'static str> {
        for (path, fault) in [
            (
                "/v1/payment_intents",
                "Stripe cannot be reached, or refuses the secret_key: see the log",
            ),
            ("/v1/disputes", "the secret_key may not read disputes"),
        ] {
            let listed = self.api.get::<serde::de::IgnoredAny>(path, &[("limit", "1")]).await;
            listed.map_err(|_| fault)?;
        }
        Ok(())
    }

    /// The charge's disputes and dashboard refunds, and whether that list is complete.
    pub async fn outflows(&self, attempt: Attempt<'_>) -> (Vec<Outflow>, bool) {
        refunds::outflows(&self.api, attempt).await
    }

    /// First closes each of our Checkout pages that is not `followed`, so that no money comes
    /// unseen afterwards. `None` if Stripe cannot say.
    pub async fn books_since(&self, since: Timestamp, followed: &[String]) -> Option<Books> {
        recovery::books_since(&self.api, since, followed).await
    }

    /// `header` is the webhook's `Stripe-Signature`.
    pub fn has_signed(&self, body: &[u8], header: &str, now: Timestamp) -> bool {
        webhook::is_signed(&self.webhook_secret, body, header, now)
    }

    /// `None` for a webhook about anything else on the account.
    pub fn hint_in(&self, body: &[u8]) -> Option<Hint> {
        webhook::hint_in(body)
    }
}

impl<E: 'static> PaymentProvider<E> for Stripe {
    fn charge<'a>(&'a self, attempt: Attempt<'a>, purpose: &'a str) -> Reply<'a, Answer, E> {
        charges::charge(&self.api, attempt, purpose).map(Ok).boxed()
    }

    fn look_up<'a>(&'a self, attempt: Attempt<'a>) -> Reply<'a, Answer, E> {
        charges::look_up(&self.api, attempt).map(Ok).boxed()
    }

    fn refund<'a>(&'a self, order: RefundOrder<'a>) -> Reply<'a, RefundAnswer, E> {
        refunds::refund(&self.api, order).map(Ok).boxed()
    }

    fn open_checkout<'a>(
        &'a self,
        attempt: Attempt<'a>,
        purpose: &'a str,
        status_url: &'a str,
    ) -> Reply<'a, Answer, E> {
        charges::open_checkout(&self.api, attempt, purpose, status_url).map(Ok).boxed()
    }

    fn close_checkout<'a>(&'a self, attempt: Attempt<'a>) -> Reply<'a, Answer, E> {
        charges::close_checkout(&self.api, attempt).map(Ok).boxed()
    }
}
