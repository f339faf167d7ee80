//! Config files, and the keys that both services have.

mod file;
pub mod public_url;
mod secrets;
pub mod site;

pub use file::*;
