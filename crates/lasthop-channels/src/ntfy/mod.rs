//! A topic at the operator's ntfy server, which the person's phone subscribes to.

mod channel;
mod config;
mod publishing;
mod topic;

pub use channel::Ntfy;
pub use config::NtfyConfig;
pub use topic::Topic;
