//! What every provider can be asked.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use permit_rules::{Cents, Currency};

use crate::answers::{Answer, RefundAnswer};

/// The `method` of a payment on the provider's own page.
pub const CHECKOUT: &str = "checkout";

/// One attempt to take money, as the office has stored it.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    /// The idempotency key.
    pub key: &'a str,
    pub application_id: &'a str,
    pub bill_version: u32,
    pub amount: Cents,
    pub currency: Currency,
    /// A method token, or [`CHECKOUT`].
    pub method: &'a str,
    pub checkout_id: Option<&'a str>,
    pub charge_id: Option<&'a str>,
    pub created_at: Timestamp,
}

#[derive(Clone, Copy)]
pub struct RefundOrder<'a> {
    /// The idempotency key.
    pub key: &'a str,
    pub amount: Cents,
    /// The attempt that brought the money.
    pub payment: Attempt<'a>,
    /// Money has left the charge in some other way, such as a dispute.
    pub has_outflow: bool,
}

pub type Reply<'a, T, E> = BoxFuture<'a, Result<T, E>>;

/// Every call is safe to repeat. A provider that cannot be reached answers `Unknown`, so `E` is only
/// for a failure on the caller's side, such as that of the storage behind a sandbox.
pub trait PaymentProvider<E>: Send + Sync {
    /// `purpose` must be the same each time that an attempt is sent.
    fn charge<'a>(&'a self, attempt: Attempt<'a>, purpose: &'a str) -> Reply<'a, Answer, E>;

    /// Never charges.
    fn look_up<'a>(&'a self, attempt: Attempt<'a>) -> Reply<'a, Answer, E>;

    fn refund<'a>(&'a self, order: RefundOrder<'a>) -> Reply<'a, RefundAnswer, E>;

    /// Opens the provider's own page, which leads back to `status_url`. Not every provider has one.
    fn open_checkout<'a>(
        &'a self,
        _attempt: Attempt<'a>,
        _purpose: &'a str,
        _status_url: &'a str,
    ) -> Reply<'a, Answer, E> {
        Box::pin(async { Ok(Answer::Unknown) })
    }

    /// The answer may be `Taken`, since the citizen may have paid there a moment ago.
    fn close_checkout<'a>(&'a self, _attempt: Attempt<'a>) -> Reply<'a, Answer, E> {
        Box::pin(async { Ok(Answer::Unknown) })
    }
}
