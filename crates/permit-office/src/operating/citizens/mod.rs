//! A citizen's rights to a copy of their data, and to have it erased.

mod erasing;
mod exporting;
mod handle;

pub use handle::Citizens;
