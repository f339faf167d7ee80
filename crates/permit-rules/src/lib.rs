//! The rules of a permit: who may have what, at what price, and which step may follow which.
//!
//! No I/O and no async; the time is passed in. Internal to Lasthop: only the binaries are a public
//! interface.

mod bill;
mod case;
mod catalogue;
mod days;
mod documents;
mod eligibility;
mod fees;
mod money;
mod period;
mod permit_type;
mod place;
mod plan;
mod refusal;
mod ruling;
mod statement;
mod status;
mod town;

pub use bill::{Bill, BillLine, LineKind, Refunds};
pub use case::{Case, PaidLine};
pub use catalogue::{Catalogue, Fault, Terms, Unanswered};
pub use documents::{DocumentKind, Screening};
pub use money::{Cents, Currency};
pub use period::Period;
pub use permit_type::PermitType;
pub use place::{Attributes, Place};
pub use plan::Plan;
pub use refusal::Refusal;
pub use ruling::{Ruling, read_reason};
pub use statement::Statement;
pub use status::{Decision, Status};
pub use town::Town;
