//! Hands to the `ledger` what a watch's person must hear: news, a gap, or that the watch does not work.

mod fan_outs;
mod gaps;
mod publishing;
mod readings;
mod reporter;
mod telling;
mod troubles;

pub use fan_outs::FanOuts;
pub use publishing::publish;
pub use readings::report_readings;
pub use reporter::Reporter;
pub use telling::Bulletins;
