//! Payment providers: the trait that each one implements, Stripe, and the check of an IBAN.
//!
//! It stores nothing and knows no application: the office decides what an answer means for a case.
//! Internal to Lasthop: only the binaries are a public interface.

mod answers;
mod books;
mod iban;
mod provider;
mod stripe;

pub use answers::{Answer, RETURNED_OUTSIDE, RefundAnswer};
pub use books::{Books, Charge, Outflow, Repayment};
pub use iban::check_iban;
pub use provider::{Attempt, CHECKOUT, PaymentProvider, RefundOrder, Reply};
pub use stripe::{Hint, Stripe, StripeConfig};
