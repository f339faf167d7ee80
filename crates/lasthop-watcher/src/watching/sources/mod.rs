//! A source is an MCP server that the operator has named in the config.

mod calls;
mod config;
mod error;
mod memory;
mod offers;
mod source;

pub use config::{SourceConfig, SourceUrl};
pub use error::SourceError;
pub use offers::{Description, Watchable, describe};
pub use source::{Source, SourceSetup, Sources};
