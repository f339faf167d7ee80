//! An MCP client, over Streamable HTTP, HTTP+SSE and stdio, for stateless servers and for legacy ones that
//! keep a session. A *source* is the server that it talks to.
//!
//! rmcp's client cannot set `Mcp-Name` or `Mcp-Param-*` on a method that it does not know, and MCP
//! Events requires them. It also hands each notification to a task of its own, so a stream's events
//! could be stored out of order with its cursor.
//!
//! It has no database, and knows nothing of watches or people. Internal to Lasthop: only the
//! binaries are a public interface.

mod client;
mod credentials;
mod error;
mod http;
mod line;
mod login;
mod messages;
mod offers;
mod peer;
mod session;
mod sse;
mod stdio;
mod updates;

pub use client::Client;
pub use credentials::{Credential, PersonsTokens};
pub use error::Error;
pub use http::{Endpoint, Now, http_client};
pub use login::{Authorization, Introduction, LoginError, PendingLogin, Refresh, client_document};
pub use messages::{Message, Replies, Request, TIMEOUT};
pub use offers::{Offer, OfferKind};
pub use peer::{Peer, Tasks};
pub use session::{Changes, START_TIMEOUT, Transport};
pub use stdio::Program;
