//! The API for hosts, browsers and sources, and its OpenAPI document.

mod contacts;
mod document;
mod hooks;
mod new_watch;
mod notices;
mod paging;
mod people;
mod probes;
mod push;
mod refusals;
mod requests;
mod router;
mod sign_ins;
mod table;
mod watches;

pub use router::routes;
