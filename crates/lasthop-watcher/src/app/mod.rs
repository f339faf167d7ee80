//! The config, the wiring of the layers, and the program itself.

mod admin;
mod check;
mod command_line;
mod config;
mod parts;
mod service;
#[cfg(test)]
mod simulation;
mod wiring;

pub use admin::create_key;
pub use command_line::Cli;
pub use config::Config;
pub use service::serve;
