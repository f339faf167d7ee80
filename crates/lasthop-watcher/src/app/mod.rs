//! The config, the wiring of the layers, and the program itself.

mod admin;
mod check;
mod command_line;
mod config;
mod generation;
mod imports;
mod parts;
mod places;
mod reload;
mod service;
mod settings;
mod setup;
#[cfg(test)]
mod simulation;
mod stamps;
mod stdio;
mod wiring;

pub use admin::create_key;
pub use command_line::Cli;
pub use config::Config;
pub use service::serve;
