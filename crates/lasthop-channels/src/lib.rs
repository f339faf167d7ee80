//! The ways to reach a person. Each channel is a folder that implements the trait in `channel`;
//! `address` and `registry` list them, and nothing else knows which there are.
//!
//! No database, no retries, no permits. Internal to Lasthop: only the binaries are a public
//! interface.

mod address;
mod channel;
pub mod email;
mod lanes;
pub mod push;
mod registry;

pub use address::{Address, Kind, Masked};
pub use channel::{
    Attempt, Brief, Button, Compose, ConfigFault, Finding, Full, Grade, KeyId, Keyring, Label,
    Limits, Outcome, Policy, Scope, SigningKey,
};
pub use registry::{Channels, Senders, Settings};
