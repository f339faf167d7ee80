//! What a file would add to the stored register, and what it would change. Bookings refer to a
//! parcel's id, so the id has to stay with the land when a register is sorted, renamed, redrawn or
//! renumbered.

mod changes;
mod compare;
mod matching;
mod new_ids;
mod report;
mod stored;

pub use changes::{Changes, ParcelRecord};
pub use compare::Comparison;
pub use report::ImportReport;
pub use stored::StoredParcel;
