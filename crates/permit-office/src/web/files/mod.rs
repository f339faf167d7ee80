//! What leaves the office as a file.

pub mod downloads;
pub mod papers;
pub mod personal_data;
