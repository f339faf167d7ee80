//! A profile is all that the watcher knows of what a source's events mean. It is data:
//! `profile.toml` has the rules, the language files have the words, and `mail.txt` and `mail.html`
//! lay them out.
//!
//! This crate knows no database, no address and no channel. Internal to Lasthop: only the binaries
//! are a public interface.

mod files;
mod letter;
mod news;
mod period;
mod profile;
mod quiet_hours;
mod rules;
#[cfg(test)]
mod tests;
mod writer;

pub use letter::{Brief, Letter};
pub use news::{Links, News};
pub use period::Period;
pub use profile::Profile;
pub use quiet_hours::{QuietHours, read_time, read_typed_time};
pub use rules::Rules;
