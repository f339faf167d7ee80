//! What a tool's result means: result → value → (`pointer`, `pick`, `ignore`) → difference from the
//! last value, or whether `when` holds.
//!
//! It knows no storage, no clock and no language. A value stays JSON text and is never made a tree,
//! so it takes a few times its size whatever its shape, and its numbers keep every digit. Internal to
//! Lasthop: only the binaries are a public interface.

mod changes;
mod conditions;
mod difference;
mod lens;
mod numbers;
mod observation;
mod patterns;
mod sentences;
mod shape;
#[cfg(test)]
mod tests;
mod value;
mod when;
mod wish;

pub use changes::{Change, Changes, What};
pub use conditions::Conditions;
pub use lens::Lens;
pub use observation::{Fault, Observation, Setting, Trace};
pub use value::{
    content::Content,
    showing::{one_line, summary_of, title_of},
    spelling::{Fields, fields_of},
};
pub use when::When;
pub use wish::Wish;
