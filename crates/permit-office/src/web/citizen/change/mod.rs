//! A change of plan on the pages, for the citizen and at the desk: a form, and then its price.

mod form;
mod handlers;

pub use handlers::routes;
