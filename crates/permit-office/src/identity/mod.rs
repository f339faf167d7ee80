//! Who is calling: the holder of one of our own tokens, of a JWT from an identity provider, or of a
//! browser's session.

mod authenticator;
mod config;
mod oidc;
mod sessions;
mod tokens;

pub use authenticator::{Authenticator, Unsure};
pub use config::SignInConfig;
pub use oidc::{Issuers, Login, Rejected};
pub use sessions::Sessions;
pub use tokens::Tokens;
