//! The config, the wiring of the layers, and the program itself.

mod admin;
mod check;
mod command_line;
mod config;
mod service;
mod wiring;

pub use admin::Admin;
pub use command_line::Cli;
pub use config::{Config, SAMPLE_CATALOGUE, SAMPLE_PARCELS};
pub use service::serve;
