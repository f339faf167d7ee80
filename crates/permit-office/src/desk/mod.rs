//! What the clerks work from: the queue, and the decisions that citizens have yet to hear of.

mod index;
mod letters;
pub mod queue;
mod stage;
mod told;
mod words;

pub use index::{Cursor, Filter};
pub use stage::Stage;
pub use told::Told;
