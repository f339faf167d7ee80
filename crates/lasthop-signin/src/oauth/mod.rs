//! OAuth 2.1 as MCP asks for it: the code flow with PKCE, for clients that we have never met.
//!
//! A client finds us by `metadata`, and names itself by `registration` or by one of the
//! `client_documents`. `requests` checks what it asks for, `consent` has the person answer, and
//! `tokens` gives it access until the connection ends.

mod authority;
mod client_documents;
mod client_metadata;
mod consent;
mod errors;
mod metadata;
mod parameters;
mod redirects;
mod registration;
mod requests;
mod routes;
mod tokens;

pub use authority::Authority;
pub use metadata::{RESOURCE_METADATA, challenge, resource_metadata};
pub use requests::ConnectionRequest;
