//! What an operator asks and does. The page and the command line both go through here.

mod checkup;
mod mending;
mod metrics;
mod probes;
mod selections;
mod stories;

pub use checkup::check;
pub use mending::Reach;
pub use metrics::Metrics;
pub use selections::{Act, Acted, Channel, DeliveryId, Listed, Selection};
pub use stories::Story;
