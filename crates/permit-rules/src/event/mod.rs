//! What the citizen asks for: when, where, and what they state about the event.

mod period;
pub(crate) mod place;
mod plan;
pub(crate) mod statement;

pub use period::Period;
pub use place::{Attributes, Place};
pub use plan::Plan;
pub use statement::{Particular, Statement};
