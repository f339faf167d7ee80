//! A source is an MCP server that the operator has named in the config.

mod calls;
mod config;
mod describing;
mod error;
mod live;
mod memory;
mod offers;
mod set;
mod source;

pub use config::{Headers, LoginConfig, SourceConfig, SourceUrl};
pub use describing::{Description, Patience, Watchable};
pub use error::SourceError;
pub use live::SourceSetup;
pub use set::{Sources, Unusable};
pub use source::Source;
