mod app;
mod cli;
mod ledger;
mod mcp;
mod model;
mod operating;
mod people;
mod store;
mod watching;
mod web;
mod workers;

pub use app::{Cli, Config, create_key, serve};
