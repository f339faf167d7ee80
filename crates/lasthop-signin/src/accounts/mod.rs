//! Accounts that hold no name and no address: any number of `passkeys`, and one recovery code.

mod handle;
mod joining;
mod passkeys;

pub use handle::{AccountError, AccountRations, Accounts};
pub use passkeys::{Ceremony, NewPasskey, Signed};
