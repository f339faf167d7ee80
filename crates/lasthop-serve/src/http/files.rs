//! The limit on open files, which is what limits connections.

/// As in the systemd units. Children inherit it, and some try to close every number below it.
const WANTED: u64 = 65_536;

/// Raises the soft limit, and gives how many connections fit. A quarter of the files stays free for
/// the database and outgoing calls.
pub fn room_for_connections() -> usize {
    usize::try_from(raise_limit() / 4 * 3).unwrap_or(usize::MAX)
}

#[cfg(unix)]
fn raise_limit() -> u64 {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    const MOST_ON_MACOS: u64 = 10_240;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    [WANTED, MOST_ON_MACOS]
        .map(|wanted| wanted.min(maximum.unwrap_or(u64::MAX)))
        .into_iter()
        .filter(|&wanted| wanted > current)
        .find(|&soft| setrlimit(Resource::Nofile, Rlimit { current: Some(soft), maximum }).is_ok())
        .unwrap_or(current)
}

#[cfg(not(unix))]
fn raise_limit() -> u64 {
    WANTED
}
