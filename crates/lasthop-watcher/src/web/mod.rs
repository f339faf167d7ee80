//! HTTP: the API for hosts, the callback for sources, the person's pages and the operator's page.
//! It only translates, between its own request and reply types and the model's.

mod api;
mod keys;
mod operator;
mod pages;
mod problems;
mod replies;
mod router;
mod schemas;
mod state;
mod twilio;

pub use router::routes;
pub use state::Services;
