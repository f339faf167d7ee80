//! The steps of the watcher's schema. A released step never changes.

use lasthop_db::{Migration, migrations};

pub const MIGRATIONS: &[Migration] = migrations![
    "0001_initial",
    "0002_watching",
    "0003_one_person",
    "0004_sending",
    "0005_fan_outs",
    "0006_checks",
    "0007_retention",
    "0008_readings",
    "0009_grants",
    "0010_answers"
];
