//! Encrypts the tokens of single watches and of sign-ins. We must be able to send them, so they
//! cannot be hashed. The key is never in the database: it is `token_key`, or else in a file.

mod checkup;
mod file;
mod keys;
mod nodes;
mod startup;
mod stored;
#[cfg(test)]
mod tests;

pub use file::{KeyFile, SHORTEST_KEY};
pub use keys::Vault;
