//! Who is at the browser, and how they sign in and out.

mod cookies;
mod form;
pub mod oidc;
pub mod sign_in;
pub mod unsent;
pub mod visitors;
