//! What it takes to be a service: config files, logs, metrics, systemd, sweeps, bearer tokens, request
//! rates, problem documents, tool schemas and the page shell.
//!
//! It knows neither permits nor addresses. Internal to Lasthop: only the binaries are a public
//! interface.

pub mod config;
pub mod http;
mod operating;
pub mod process;
pub mod schemas;
pub mod tokens;
mod web;

pub use config::{public_url, site};
pub use operating::{checkup, metrics, vitals};
pub use process::{logs, sweeps};
pub use web::{pages, problem, proxies, rates, shares};

/// `(name, text)` pairs of files in a folder, which is relative to the file that uses this.
#[macro_export]
macro_rules! embed {
    ($folder:literal: $($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!($folder, $name)))),+]
    };
}
