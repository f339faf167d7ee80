//! `lasthop setup`: from nothing to a running watcher for one person. Running it again changes only what
//! the person asks for.

mod assistant;
mod config_file;
mod files;
mod flags;
mod mail_account;
mod other_channels;
mod program;
mod questions;
mod steps;
mod user_service;

pub use flags::Setup;
