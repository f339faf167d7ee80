//! What it takes to change a person's contacts.

use std::sync::Arc;

use lasthop_channels::Channels;
use lasthop_db::{Clock, Database};
use lasthop_wording::Wording;

use crate::ledger::Ledger;

#[derive(Clone)]
pub struct Contacts {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub ledger: Ledger,
    /// Vets a new address.
    pub channels: Channels,
    /// Names a new contact to the person's others.
    pub wording: Wording,
    pub most_per_person: u32,
}
