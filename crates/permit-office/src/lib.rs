mod app;
mod cases;
mod cli;
mod desk;
mod feed;
mod identity;
mod intake;
mod mcp;
mod model;
mod operating;
mod payments;
mod store;
mod web;

pub use app::{Cli, Config, SAMPLE_CATALOGUE, SAMPLE_PARCELS, serve};
