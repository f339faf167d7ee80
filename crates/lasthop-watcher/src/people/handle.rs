//! What it takes to change a person, and to erase them.

use std::sync::Arc;

use lasthop_db::{Clock, Database};

use crate::ledger::Ledger;

#[derive(Clone)]
pub struct People {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub ledger: Ledger,
}
