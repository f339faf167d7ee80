//! The citizen's pages.

pub mod application;
pub mod documents;
pub mod payment;
pub mod withdrawal;
