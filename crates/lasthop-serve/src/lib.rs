//! What it takes to be a service: config files, logs, metrics, systemd, sweeps, bearer tokens, request
//! rates, problem documents, tool schemas and the page shell.
//!
//! It knows neither permits nor addresses. Internal to Lasthop: only the binaries are a public
//! interface.

pub mod checkup;
pub mod config;
pub mod http;
mod logs;
pub mod metrics;
pub mod pages;
pub mod problem;
pub mod process;
pub mod proxies;
pub mod public_url;
pub mod rates;
pub mod schemas;
mod secrets;
pub mod shares;
pub mod site;
pub mod sweeps;
pub mod tokens;
pub mod vitals;
pub mod wording;

/// `(name, text)` pairs of files in a folder, which is relative to the file that uses this.
#[macro_export]
macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name)))),+]
    };
}
