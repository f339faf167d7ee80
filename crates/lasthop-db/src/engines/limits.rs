use std::time::Duration;

/// How many reads run at once.
pub const READERS: u32 = 4;
/// Long, because a statement may be waiting for another program to finish writing.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);
/// How many transactions one process has under way on PostgreSQL. SQLite has one writer.
pub const POSTGRES_WRITERS: u32 = 8;
