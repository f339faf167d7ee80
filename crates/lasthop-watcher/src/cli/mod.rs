//! The commands for operators. They only translate: every change goes through a use case.

pub mod backup;
pub mod bounce;
pub mod deliveries;
mod handles;
pub mod keys;
pub mod login;
mod new_watch;
pub mod notices;
mod other_contacts;
pub mod people;
pub mod sources;
pub mod watches;
pub mod why;

pub use handles::{Handles, show_in_browser, warn_unless_served};
pub use other_contacts::OtherContacts;
