//! The citizen's side, in order: `drafts` and `places`, then `documents`, then consent to the fees
//! or a withdrawal in `applications`, and `changes` of plan. On the pages a draft comes from `interviews`, and `slips` hand
//! a case over from the counter.

mod applications;
mod changes;
mod documents;
mod drafts;
mod interviews;
mod languages;
pub mod places;
mod slips;

pub use applications::Applications;
pub use changes::Changes;
pub use documents::Documents;
pub use drafts::Drafts;
pub use interviews::Interviews;
pub use languages::Languages;
pub use slips::Slips;

pub use crate::store::applications::Order;
