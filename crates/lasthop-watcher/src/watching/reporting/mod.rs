//! Hands to the `ledger` what a watch's person must hear: news, a gap, or that the watch does not work.

mod gaps;
mod news;
mod reporter;
mod troubles;

pub use reporter::Reporter;
