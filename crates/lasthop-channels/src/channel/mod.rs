//! What a channel must answer, and the types that it answers in.

mod contract;
mod findings;
mod keys;
mod message;
mod outcome;
mod policy;
mod service_url;
mod shortening;

pub(crate) use contract::Channel;
pub(crate) use findings::is_sample_domain;
pub use findings::{ConfigFault, Finding, Grade};
pub use keys::{KeyId, Keyring, SigningKey};
pub(crate) use message::Text;
pub use message::{Brief, Button, Compose, Full, Shared, Short, Signature};
pub use outcome::{Attempt, Outcome, Scope};
pub use policy::{Label, Limits, Policy, Ration};
pub(crate) use service_url::ServiceUrl;
pub(crate) use shortening::{hint_of, shorten};
