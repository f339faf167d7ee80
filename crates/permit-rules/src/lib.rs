//! The rules of a permit: who may have what, at what price, and which step may follow which.
//!
//! No I/O and no async; the time is passed in. Internal to Lasthop: only the binaries are a public
//! interface.

#[macro_use]
mod words;
#[macro_use]
mod refusal;

mod billing;
mod case;
mod catalogue;
mod documents;
mod event;
mod land;
mod money;
mod town;
mod typed_amounts;

pub use billing::{Bill, BillLine, LineKind, Price, Refunds, Vat};
pub use case::{Case, Decision, Offer, PaidLine, Ruling, Status};
pub use catalogue::{Catalogue, Claim, Fault, PermitType, Setting};
pub use documents::{DocumentKind, Screening};
pub use event::{
    Area, Attributes, Difference, Occupation, Particular, Period, Place, Plan, Repeats, Revision,
    Statement,
};
pub use land::{Land, Obstacle};
pub use money::{Amount, Cents, Currency};
pub use refusal::{Refusal, read_reason};
pub use town::{Terms, Town, Unanswered};
pub use words::{Audience, LANGUAGES, Phrase, Value};
