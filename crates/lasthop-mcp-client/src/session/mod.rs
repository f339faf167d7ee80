//! A connection to a source: `handshake` opens it, `calls` sends requests on it, and `resources` hears
//! of changes.

mod calls;
mod capabilities;
mod handshake;
mod resources;

pub use calls::{Session, Transport};
pub use handshake::START_TIMEOUT;
pub use resources::Changes;
