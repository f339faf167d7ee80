//! Who is calling: the holder of one of our own tokens, of a JWT from an identity provider, of an
//! assistant's connection, or of a browser's session. `members` are those who have an account with
//! us. Also which of a stateless host's request states are used up.

mod authenticator;
mod clerks;
mod config;
mod connections;
mod members;
mod oidc;
mod request_states;
mod sessions;
mod tokens;

pub use authenticator::{Authenticator, Unsure};
pub use clerks::{Clerks, ListedClerk};
pub use config::SignInConfig;
pub use connections::Connections;
pub use members::Members;
pub use oidc::{Issuers, Login, Rejected};
pub use request_states::UsedRequestStates;
pub use sessions::Sessions;
pub use tokens::Tokens;
