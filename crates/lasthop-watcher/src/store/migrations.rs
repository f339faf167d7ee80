//! The steps of the watcher's schema. A released step never changes.

use lasthop_db::{Migration, migration};

pub const MIGRATIONS: &[Migration] = &[
    migration!("0001_initial"),
    migration!("0002_watching"),
    migration!("0003_one_person"),
    migration!("0004_sending"),
    migration!("0005_fan_outs"),
    migration!("0006_checks"),
    migration!("0007_retention"),
    migration!("0008_readings"),
    migration!("0009_grants"),
    migration!("0010_answers"),
    lasthop_signin::CONNECTIONS,
];
