//! A citizen's applications as resources, with updates for a host that is still connected.

mod applications;
mod updates;

pub use applications::{list, read, template};
pub use updates::{SessionSubscriptions, send_updates};
