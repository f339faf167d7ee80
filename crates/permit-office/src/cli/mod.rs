//! The commands of a clerk or an operator. They only translate: each change is a use case's.

mod admin;
pub mod backup;
mod calendar;
mod cases;
mod citizens;
mod clerks;
mod discrepancies;
mod handles;
mod new_plan;
mod papers;
mod parcels;
mod show;
mod tokens;

pub use admin::Admin;
pub use handles::Handles;
