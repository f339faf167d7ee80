//! One attempt to pay, one bank transfer, or cash.

use jiff::Timestamp;
use lasthop_db::{Cell, Column, FromRow};
use permit_providers::{Attempt, CHECKOUT};
use permit_rules::{Case, Cents, Currency};
use serde::{Deserialize, Serialize};

use crate::model::ids::{ApplicationId, PaymentId};

#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Column, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Provider {
    Sandbox,
    Stripe,
    Transfer,
    /// At the counter.
    Cash,
}

impl Provider {
    /// A clerk records what comes, and pays out what goes back.
    pub fn is_by_hand(self) -> bool {
        matches!(self, Self::Transfer | Self::Cash)
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Column, strum::Display, strum::EnumString,
)]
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

#[derive(Clone, Serialize, FromRow)]
pub struct Payment {
    #[serde(rename = "id")]
    #[row(rename = "idempotency_key")]
    pub key: PaymentId,
    #[serde(skip)]
    pub application_id: ApplicationId,
    pub bill_version: u32,
    #[row(from = i64)]
    pub amount_minor: Cents,
    #[row(parse)]
    pub currency: Currency,
    pub provider: Provider,
    /// The money came from the sandbox or a test key, whatever the config says now.
    #[row(from = FalseIfNull)]
    pub pretend: bool,
    /// A method token, `checkout`, or a transfer's line on the bank statement.
    pub method: String,
    #[serde(skip)]
    pub checkout_id: Option<String>,
    pub charge_id: Option<String>,
    /// The provider could not say whether its page was paid.
    #[serde(skip)]
    #[row(rename = "unclear")]
    pub is_unclear: bool,
    pub state: PaymentState,
    pub created_at: Timestamp,
}

impl Payment {
    /// Whether it is still for just what the citizen has agreed to and owes.
    pub fn is_wanted(&self, case: &Case) -> bool {
        case.bill_to_pay().is_ok_and(|bill| bill.version == self.bill_version)
            && case.due() == self.amount_minor
    }

    /// Of an unresolved attempt: whether money may be on its way. An open page does not count.
    pub fn may_be_on_its_way(&self) -> bool {
        self.method != CHECKOUT || self.charge_id.is_some() || self.is_unclear
    }

    /// Also true if it has been reversed since.
    pub fn has_arrived(&self) -> bool {
        matches!(self.state, PaymentState::Succeeded | PaymentState::Reversed)
    }

    /// A real charge stands in the provider's books too, so it can only be refunded.
    pub fn is_reversible(&self) -> bool {
        self.state == PaymentState::Succeeded && (self.provider.is_by_hand() || self.pretend)
    }

    pub fn as_attempt(&self) -> Attempt<'_> {
        Attempt {
            key: self.key.as_str(),
            application_id: self.application_id.as_str(),
            bill_version: self.bill_version,
            amount: self.amount_minor,
            currency: self.currency,
            method: &self.method,
            checkout_id: self.checkout_id.as_deref(),
            charge_id: self.charge_id.as_deref(),
            created_at: self.created_at,
        }
    }
}

/// `pretend` is NULL in a payment from an earlier version, until the office has classified it.
struct FalseIfNull(bool);

impl Column for FalseIfNull {
    fn from_cell(cell: Cell) -> lasthop_db::Result<Self> {
        Option::from_cell(cell).map(|stored| Self(stored.unwrap_or(false)))
    }
}

impl From<FalseIfNull> for bool {
    fn from(FalseIfNull(value): FalseIfNull) -> Self {
        value
    }
}

#[cfg(test)]
impl Payment {
    pub fn sample(key: &str, provider: Provider, state: PaymentState, amount: i64) -> Self {
        Self {
            key: key.into(),
            application_id: "app_1".into(),
            bill_version: 1,
            amount_minor: Cents(amount),
            currency: Currency::EURO,
            provider,
            pretend: false,
            method: "pm_card".into(),
            checkout_id: None,
            charge_id: None,
            is_unclear: false,
            state,
            created_at: Timestamp::UNIX_EPOCH,
        }
    }
}
