//! A program that the operator has named, run with no shell for each message.

mod channel;
mod config;
mod running;

pub(crate) use channel::Command;
pub use channel::CommandAddress;
pub use config::CommandsConfig;
