//! What routes are made of: pages, problem documents, and limits for each caller.

mod legal;
pub mod pages;
pub mod problem;
pub mod proxies;
pub mod rates;
pub mod shares;
