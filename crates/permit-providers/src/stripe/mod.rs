//! Stripe: a PaymentIntent for a method token, hosted Checkout for everyone else, and refunds.
//!
//! Its answers and webhooks can hold the payer's email address, so only ids, states and sums are read
//! from them, and none is logged.

mod api;
mod charges;
mod client;
mod config;
mod objects;
mod recovery;
mod refunds;
mod webhook;

pub use client::Stripe;
pub use config::StripeConfig;
pub use webhook::Hint;
