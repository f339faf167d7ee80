use std::sync::Arc;

use jiff::civil::Date;
use lasthop_db::Database;

use crate::cases::Cases;

#[derive(Clone)]
pub struct Bookkeeping {
    pub(super) database: Arc<Database>,
    pub(super) cases: Cases,
}

impl Bookkeeping {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    pub(super) fn today(&self) -> Date {
        self.cases.local(self.cases.clock.now()).date()
    }
}
