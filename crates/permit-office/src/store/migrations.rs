//! The schema's migrations, in order.

use lasthop_db::{Migration, migration};

pub const MIGRATIONS: &[Migration] = &[
    migration!("0001_initial"),
    migration!("0002_overlaps"),
    migration!("0003_ledger"),
    migration!("0004_forms"),
    lasthop_signin::CONNECTIONS,
    lasthop_signin::ACCOUNTS,
    migration!("0007_citizens"),
    migration!("0008_streets"),
];
