//! A source that is a command. One process serves all requests.

mod group;
mod process;
mod stderr;

pub use process::{Program, STOP_TIMEOUT};
