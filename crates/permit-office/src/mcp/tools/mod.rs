//! The tools. Each is the type of its arguments, which implements `Tool` by calling a use case.
//! `registry` lists them in the order in which an application needs them.

mod applications;
mod catalogue;
mod change;
mod documents;
mod draft;
mod fees;
mod host;
mod next;
mod pay;
mod registry;
mod search;
mod status;
mod tool;
mod values;

pub use registry::{call, describe_all};
pub use status::ApplicationStatus;
