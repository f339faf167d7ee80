//! What the citizen asks for: when, where, and what they state about the event.

mod area;
mod difference;
mod occupation;
mod period;
pub(crate) mod place;
pub(crate) mod plan;
mod repeats;
mod revision;
pub(crate) mod statement;

pub use area::Area;
pub use difference::Difference;
pub use occupation::Occupation;
pub use period::Period;
pub use place::{Attributes, Place};
pub use plan::Plan;
pub use repeats::Repeats;
pub use revision::Revision;
pub use statement::{Particular, Statement};
