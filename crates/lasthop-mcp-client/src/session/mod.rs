//! A connection to a source: `handshake` opens it, and `calls` sends requests on it.

mod calls;
mod capabilities;
mod handshake;

pub use calls::{Session, Transport};
