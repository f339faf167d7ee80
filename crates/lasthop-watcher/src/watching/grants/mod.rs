//! People's sign-ins to sources: their tokens in use, and their end.
//!
//! A refresh token may be used only once, or its server revokes the whole grant. So one caller of all
//! nodes refreshes at a time, nothing cancels it, and its result is stored before it is used.

mod handle;
mod peers;
mod refreshing;
mod revoking;
mod secret;

pub use handle::{Grants, Refreshes};
pub use secret::Secret;
