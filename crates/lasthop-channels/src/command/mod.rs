//! A program that the operator has named, run with no shell for each message.

mod channel;
mod config;
mod running;

pub use channel::{Command, CommandAddress};
pub use config::CommandsConfig;
