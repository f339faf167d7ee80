//! An MCP client, over Streamable HTTP and stdio, for stateless servers and for legacy ones that
//! keep a session. A *source* is the server that it talks to.
//!
//! rmcp's client cannot set `Mcp-Name` or `Mcp-Param-*` on a method that it does not know, and MCP
//! Events requires them. It also hands each notification to a task of its own, so a stream's events
//! could be stored out of order with its cursor.
//!
//! It has no database, and knows nothing of watches or people. Internal to Lasthop: only the
//! binaries are a public interface.

mod client;
mod error;
mod http;
mod messages;
mod offers;
mod peer;
mod session;
mod stdio;

pub use client::Client;
pub use error::Error;
pub use http::{Credential, Endpoint, Now, http_client};
pub use messages::{Message, Replies, Request, TIMEOUT};
pub use offers::{Offer, OfferKind};
pub use peer::Peer;
pub use session::Transport;
pub use stdio::Program;
