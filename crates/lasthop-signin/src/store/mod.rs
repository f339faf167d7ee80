//! All SQL. Each change is one statement, or holds its row from its first, so none takes a lock.

#[cfg(feature = "accounts")]
pub mod accounts;
pub mod clients;
pub mod connections;
pub mod rations;
