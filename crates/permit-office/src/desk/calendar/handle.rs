//! What the calendar's use cases need.

use std::sync::Arc;

use lasthop_db::Database;

use crate::cases::Cases;

#[derive(Clone)]
pub struct Calendar {
    pub(super) database: Arc<Database>,
    pub(super) cases: Cases,
}

impl Calendar {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }
}
