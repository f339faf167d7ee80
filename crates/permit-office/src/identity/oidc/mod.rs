//! Identity providers, by OpenID Connect: their access tokens, and a browser's sign-in.

mod claims;
mod discovery;
mod issuer;
mod issuers;
mod login;
mod scopes;

pub use discovery::IssuerDown;
pub use issuer::Rejected;
pub use issuers::Issuers;
pub use login::Login;
