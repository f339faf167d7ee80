use std::time::Duration;

/// How many reads run at once.
pub const READERS: u32 = 4;
/// Long, because a statement may be waiting for another program to finish writing.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(30);
