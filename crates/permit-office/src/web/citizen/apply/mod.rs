//! Applying with no assistant, one question a page: at `/apply`, and for a clerk at the counter.

mod applicant;
mod handlers;
mod views;

pub use handlers::routes;
