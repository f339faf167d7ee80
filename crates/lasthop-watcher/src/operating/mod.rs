//! What an operator asks and does. The page and the command line both go through here.

mod check;
mod deliveries;
mod monitor;
mod reach;
mod service_probe;
mod source_check;
mod stories;
mod test_mail;

pub use check::Inspector;
pub use deliveries::Deliveries;
pub use monitor::Monitor;
pub use reach::Restorer;
pub use service_probe::ServiceProbe;
pub use stories::Stories;
pub use test_mail::TestMail;

pub use crate::model::{
    reach::Reach,
    selection::{Act, Acted, DeliveryId, Listed, Selection},
    story::Story,
};
