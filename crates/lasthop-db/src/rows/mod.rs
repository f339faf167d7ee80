//! The values that go into a query and come out of it, the same on both engines. Times are Unix
//! milliseconds, and booleans are 0 and 1.

mod columns;
mod ids;
mod params;
mod query;
mod row;

pub use columns::{Column, FromRow, Json, Parsed};
pub use params::{Param, ToParam};
pub(crate) use query::{Answer, Bound};
pub use query::{Query, sql};
pub(crate) use row::EngineRow;
pub use row::{Cell, Row};
