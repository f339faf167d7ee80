//! The citizen's side, in order: `drafts` and `places`, then `documents`, then consent to the fees
//! or a withdrawal in `applications`.

mod applications;
mod documents;
mod drafts;
pub mod places;

pub use applications::Applications;
pub use documents::Documents;
pub use drafts::Drafts;

pub use crate::store::applications::Order;
