//! Who is calling: the holder of one of our own tokens, of a JWT from an identity provider, or of a
//! browser's session. Also which of a stateless host's request states are used up.

mod authenticator;
mod config;
mod oidc;
mod request_states;
mod sessions;
mod tokens;

pub use authenticator::{Authenticator, Unsure};
pub use config::SignInConfig;
pub use oidc::{Issuers, Login, Rejected};
pub use request_states::UsedRequestStates;
pub use sessions::Sessions;
pub use tokens::Tokens;
