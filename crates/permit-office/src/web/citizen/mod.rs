//! The citizen's pages.

pub mod application;
pub mod apply;
pub mod change;
pub mod claim;
pub mod documents;
pub mod front;
pub mod payment;
pub mod receipt;
pub mod withdrawal;
