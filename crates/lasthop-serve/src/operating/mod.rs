//! How a service tells its operator how it is doing.

pub mod checkup;
pub mod metrics;
pub mod vitals;
