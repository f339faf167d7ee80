//! A signed POST to a program, as Standard Webhooks has it, through the guarded client.

mod channel;
mod endpoint;

pub(crate) use channel::Webhook;
pub use endpoint::Endpoint;
