//! Who is at the browser, and how they sign in and out.

pub mod account;
pub mod connect;
mod cookies;
mod form;
pub mod joining;
pub mod language;
pub mod oidc;
pub mod sign_in;
pub mod unsent;
pub mod visitors;
