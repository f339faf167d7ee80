//! The person's pages. There is no sign-in and no cookie: a signed link is the proof.

mod approvals;
mod browser;
mod confirm;
mod connect;
mod contacts;
mod history;
mod login;
mod manage;
mod notice;
mod order;
mod phone;
mod preferences;
mod preferences_form;
mod router;
mod sign_ins;
mod signup;
mod topic;
mod unsubscribe;
mod view;
mod visit;
mod visitor;

pub use router::{load, routes};
