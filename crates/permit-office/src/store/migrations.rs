//! The schema's migrations, in order.

use lasthop_db::{Migration, migrations};

pub const MIGRATIONS: &[Migration] =
    migrations!["0001_initial", "0002_overlaps", "0003_ledger", "0004_forms"];
