//! The ways to reach a person. Each channel is a folder that implements the trait in `channel`;
//! `list` names them, and nothing else knows which there are.
//!
//! No database, no retries, no permits. Internal to Lasthop: only the binaries are a public
//! interface.

mod address;
mod channel;
pub mod command;
pub mod email;
mod lanes;
mod list;
pub mod ntfy;
pub mod push;
mod registry;
pub mod sms;
pub mod webhook;

pub use address::{Address, Kind, Masked};
pub use channel::{
    Attempt, Brief, Button, Compose, ConfigFault, Finding, Full, Grade, KeyId, Keyring, Label,
    Limits, Outcome, Policy, Ration, Scope, Shared, Short, Signature, SigningKey,
};
pub use registry::{Channels, Senders, Settings};
