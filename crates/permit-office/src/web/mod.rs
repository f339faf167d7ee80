//! The pages for citizens and clerks, and the HTTP routes for clerks' software and watchers. They
//! only translate: every change goes through a use case.

mod access;
mod api;
mod citizen;
mod desk;
mod files;
mod in_flight;
mod links;
mod problems;
mod routes;
mod shared;
mod state;
mod upload;
mod views;
mod visit;

pub use api::bearers::authenticate;
pub use in_flight::FilesInFlight;
pub use routes::{pages, routes};
pub use shared::{Shared, SignIn, TownClock};
pub use state::{ApiHandles, CitizenHandles, DeskHandles, FileHandles, SignInHandles, Web};
pub use views::CaseViews;
