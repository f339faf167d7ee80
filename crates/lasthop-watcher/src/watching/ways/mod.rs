//! The ways to watch. Each takes a [`Check`] and gives a [`Finding`]. `events` chooses among
//! `callbacks`, `streams` and `polls`; `readings` calls a tool, reads a resource or asks for a task.

mod callbacks;
mod check;
mod choosing;
mod continuity;
mod events;
mod parsing;
mod polls;
mod readings;
mod resources;
mod stream_errors;
mod stream_listener;
mod streams;
mod tasks;

pub use check::{Check, Fault, Finding};
pub use choosing::{follow, leave};
