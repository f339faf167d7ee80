//! Stripe: a PaymentIntent for a method token, hosted Checkout for everyone else, and refunds.
//!
//! Its answers and webhooks can hold the payer's email address, so only ids, states and sums are read
//! from them, and none is logged.

mod api;
mod ledger;
mod refunds;
mod webhook;

use anyhow::Result;
use api::{Api, Fault};
use lasthop_serve::{public_url::PublicUrl, tokens::Token};
pub use ledger::{Charge, Ledger, Repayment};
use permit_rules::{Cents, Currency};
pub use refunds::{Outflow, RETURNED_OUTSIDE};
use serde::Deserialize;
pub use webhook::Hint;

use super::{CHECKOUT, Payment, providers::Answer};

/// Stripe counts these in other minor units than ISO 4217 does.
pub const MISCOUNTED: [&str; 3] = ["ISK", "MGA", "UGX"];
/// An attempt is sent only in its first minutes. This also allows for a clock that is off.
const SEARCHED_SECONDS: i64 = 3600;

/// In some currencies Stripe wants more, and then declines.
pub fn smallest_charge(currency: Currency) -> Cents {
    Cents(if currency.code() == "GBP" { 30 } else { 50 })
}

/// The `[payments.stripe]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StripeConfig {
    secret_key: Token,
    webhook_secret: Token,
    #[serde(default = "usual_api")]
    api_url: PublicUrl,
    /// Our pages may send a browser there.
    #[serde(default = "usual_checkout")]
    pub checkout_url: PublicUrl,
}

impl StripeConfig {
    pub(super) fn has_a_test_key(&self) -> bool {
        ["sk_test_", "rk_test_"].iter().any(|start| self.secret_key.reveal().starts_with(start))
    }
}

fn usual_api() -> PublicUrl {
    "https://api.stripe.com".to_owned().try_into().expect("it is a URL")
}

fn usual_checkout() -> PublicUrl {
    "https://checkout.stripe.com".to_owned().try_into().expect("it is a URL")
}

pub struct Stripe {
    api: Api,
    webhook_secret: Token,
}

/// A PaymentIntent, a Checkout Session, a refund or a dispute.
#[derive(Deserialize)]
struct Object {
    id: String,
    status: Option<String>,
    failure_reason: Option<String>,
    metadata: Option<Metadata>,
}

/// One of them in a list.
#[derive(Deserialize)]
struct Listed {
    #[serde(flatten)]
    object: Object,
    created: Option<i64>,
    amount: Option<i64>,
    currency: Option<String>,
    description: Option<String>,
    payment_intent: Option<String>,
    reason: Option<String>,
}

#[derive(Clone, Deserialize)]
struct Metadata {
    /// Our idempotency key, which Stripe itself forgets after a day.
    permit_office_key: Option<String>,
    /// With these two, a restored office can book a payment that it has forgotten.
    permit_office_application: Option<String>,
    permit_office_bill: Option<String>,
}

#[derive(Deserialize)]
struct Session {
    id: String,
    status: Option<String>,
    url: Option<String>,
    payment_intent: Option<Object>,
}

impl Object {
    fn key(&self) -> Option<&str> {
        self.metadata.as_ref()?.permit_office_key.as_deref()
    }

    fn of_intent(self) -> Answer {
        match self.status.as_deref() {
            Some("succeeded") => Answer::Taken { charge_id: self.id },
            Some("processing") => Answer::UnderWay { charge_id: self.id },
            Some("requires_payment_method" | "canceled") => Answer::Declined,
            // Only with its client secret could anyone go on, and we give that to nobody.
            Some("requires_action") => Answer::NeedsConfirmation,
            _ => Answer::Unknown,
        }
    }
}

impl Session {
    fn answer(self) -> Answer {
        let charge_id = self.payment_intent.as_ref().map(|intent| intent.id.clone());
        match (self.status.as_deref(), self.url, self.payment_intent.map(Object::of_intent)) {
            (.., Some(taken @ Answer::Taken { .. })) => taken,
            (Some("open"), Some(url), _) => Answer::Open { checkout_id: self.id, url },
            (Some("expired"), ..) => Answer::Closed,
            // A debit can fail days after the page was completed.
            (Some("complete"), _, Some(Answer::Declined)) => Answer::Declined,
            // Also in `requires_action`: a voucher is yet to be paid, or an account to be verified.
            (Some("complete"), ..) => {
                charge_id.map_or(Answer::Unknown, |charge_id| Answer::UnderWay { charge_id })
            }
            _ => Answer::Unknown,
        }
    }
}

impl Stripe {
    pub fn new(
        StripeConfig { secret_key, webhook_secret, api_url, .. }: StripeConfig,
    ) -> Result<Self> {
        Ok(Self { api: Api::new(api_url, secret_key)?, webhook_secret })
    }

    pub(super) fn fault_of(method: &str) -> Option<&'static str> {
        let is_id = |rest: &str| {
            rest.len() < 250 && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let has_a_number = method
            .replace('_', "")
            .split(|c: char| !c.is_ascii_digit())
            .any(|digits| digits.len() >= 13);
        let advice = "A method_token is the id of a Stripe PaymentMethod, which starts with pm_. Never send a card \
            number: call pay with no method_token, and give the citizen the payment_url.";
        (has_a_number || !method.strip_prefix("pm_").is_some_and(is_id)).then_some(advice)
    }

    /// Asks something that changes nothing.
    pub async fn rehearse(&self) -> Result<(), &'static str> {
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

    pub(super) async fn charge(&self, payment: &Payment, purpose: &str) -> Answer {
        let form = [
            ("amount", &*payment.amount_minor.0.to_string()),
            ("currency", &payment.currency.code().to_lowercase()),
            ("description", purpose),
            ("payment_method", &payment.method),
            ("allowed_payment_method_types[0]", "card"),
            ("confirm", "true"),
            ("error_on_requires_action", "true"),
            ("metadata[permit_office_key]", &payment.key),
            ("metadata[permit_office_application]", &payment.application_id),
            ("metadata[permit_office_bill]", &payment.bill_version.to_string()),
        ];
        match self.api.post::<Object>("/v1/payment_intents", &payment.key, &form).await {
            Ok(intent) => intent.of_intent(),
            Err(Fault::Refused { code }) if code == "authentication_required" => {
                Answer::NeedsConfirmation
            }
            Err(Fault::Refused { .. }) => Answer::Declined,
            Err(_) => Answer::Unknown,
        }
    }

    pub(super) async fn open_checkout(
        &self,
        payment: &Payment,
        purpose: &str,
        status_url: &str,
    ) -> Answer {
        let form = [
            ("mode", "payment"),
            ("line_items[0][quantity]", "1"),
            ("line_items[0][price_data][currency]", &payment.currency.code().to_lowercase()),
            ("line_items[0][price_data][unit_amount]", &payment.amount_minor.0.to_string()),
            ("line_items[0][price_data][product_data][name]", purpose),
            ("success_url", &format!("{status_url}/paid")),
            ("cancel_url", &format!("{status_url}/pay")),
            ("metadata[permit_office_key]", &payment.key),
            ("payment_intent_data[description]", purpose),
            ("payment_intent_data[metadata][permit_office_key]", &payment.key),
            ("payment_intent_data[metadata][permit_office_application]", &payment.application_id),
            (
                "payment_intent_data[metadata][permit_office_bill]",
                &payment.bill_version.to_string(),
            ),
        ];
        match self.api.post::<Session>("/v1/checkout/sessions", &payment.key, &form).await {
            Ok(session) => session.answer(),
            Err(Fault::Refused { .. }) => Answer::Declined,
            Err(_) => Answer::Unknown,
        }
    }

    /// The citizen may have paid there a moment ago, so only a look afterwards says what holds.
    pub(super) async fn close_checkout(&self, payment: &Payment) -> Answer {
        // Nobody has been given the page of a session whose id we never stored.
        let Some(id) = &payment.checkout_id else { return Answer::Closed };
        let path = format!("/v1/checkout/sessions/{id}/expire");
        let _ = self.api.post::<Object>(&path, "", &[]).await;
        self.look_up(payment).await
    }

    pub(super) async fn look_up(&self, payment: &Payment) -> Answer {
        let found = match (&payment.checkout_id, &payment.charge_id) {
            (Some(id), _) => {
                let path = format!("/v1/checkout/sessions/{id}");
                self.api.get(&path, &[("expand[0]", "payment_intent")]).await.map(Session::answer)
            }
            _ if payment.method == CHECKOUT => Ok(Answer::NeverHeardOf),
            (_, Some(id)) => {
                self.api.get(&format!("/v1/payment_intents/{id}"), &[]).await.map(Object::of_intent)
            }
            // Not Stripe's search, which lags behind.
            (None, None) => {
                let [from, to] = [-1, 1].map(|side| {
                    (payment.created_at.as_second() + side * SEARCHED_SECONDS).to_string()
                });
                let around = [("created[gte]", &*from), ("created[lte]", &*to)];
                let found = self.api.find("/v1/payment_intents", &around, &payment.key).await;
                found.map(|intent| intent.map_or(Answer::NeverHeardOf, Object::of_intent))
            }
        };
        match found {
            Ok(answer) => answer,
            // Such as one that was made with a test key.
            Err(fault) if fault.is_missing() => Answer::NeverHeardOf,
            Err(_) => Answer::Unknown,
        }
    }
}
