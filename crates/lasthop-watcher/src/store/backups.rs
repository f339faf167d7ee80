//! What a backup and a restore do to the copy.

use lasthop_db::Backups;

use super::migrations::MIGRATIONS;

/// A host may hold the id of a notice that the backup lacks, so ids go on from the time.
const SKIP_NOTICE_IDS: &[&str] = &[
    "DELETE FROM sqlite_sequence WHERE name = 'notices' AND seq < $1 * 1000",
    "INSERT INTO sqlite_sequence (name, seq) SELECT 'notices', $1 * 1000
     WHERE NOT EXISTS (SELECT seq FROM sqlite_sequence WHERE name = 'notices')",
];

pub const BACKUPS: Backups = Backups {
    program: "lasthop",
    migrations: MIGRATIONS,
    own_table: "people",
    on_backup: SKIP_NOTICE_IDS,
    on_restore: SKIP_NOTICE_IDS,
};
