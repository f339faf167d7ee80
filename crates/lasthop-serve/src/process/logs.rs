//! One line for each entry, with its fields as `key=value`.

use std::{
    cell::RefCell,
    env, fmt,
    io::{self, IsTerminal, Write},
};

use anyhow::{Context, Result};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::{
    filter::Targets,
    fmt::{FmtContext, FormatEvent, FormatFields, format::Writer},
    prelude::*,
    registry::LookupSpan,
};

thread_local! {
    /// The lines so far, while this thread is inside [`together`].
    static HELD: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
}

pub(super) fn start(default_filter: &str) -> Result<()> {
    let filter = env::var("RUST_LOG").unwrap_or_else(|_| default_filter.to_owned());
    let filter: Targets = filter.parse().context("RUST_LOG")?;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| Output)
        .with_ansi(io::stderr().is_terminal())
        // It would report a full disk on the stream that is full, and panic.
        .log_internal_errors(false)
        .with_target(false);
    let lines =
        if goes_to_journald() { lines.event_format(Journald).boxed() } else { lines.boxed() };
    // At finer levels our libraries log what they send: tokens, secrets and push endpoints.
    let ours = ["lasthop", "permit_"].map(|prefix| (prefix, Level::TRACE));
    let discreet = Targets::new().with_default(Level::WARN).with_targets(ours);
    Ok(tracing_subscriber::registry().with(lines).with(filter).with(discreet).try_init()?)
}

/// Writes all that `log` logs in one system call, which is most of what a line costs. The lines are
/// out when this returns or unwinds.
pub fn together(log: impl FnOnce()) {
    struct Release;
    impl Drop for Release {
        fn drop(&mut self) {
            // As for any line, a full disk is no reason to stop.
            let _ = io::stderr().write_all(&HELD.take().unwrap_or_default());
        }
    }

    HELD.with_borrow_mut(|held| _ = held.get_or_insert_default());
    let _release = Release;
    log();
}

/// Standard error, or [`HELD`].
struct Output;

impl Write for Output {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        HELD.with_borrow_mut(|held| match held {
            Some(lines) => lines.write_all(line),
            None => io::stderr().write_all(line),
        })?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The variable is inherited, so it counts only if it names our own stderr.
#[cfg(unix)]
fn goes_to_journald() -> bool {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};

    let stderr = io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from);
    let ours =
        stderr.and_then(|file| file.metadata()).map(|it| format!("{}:{}", it.dev(), it.ino()));
    env::var("JOURNAL_STREAM").is_ok_and(|stream| ours.is_ok_and(|ours| ours == stream))
}

#[cfg(not(unix))]
fn goes_to_journald() -> bool {
    false
}

/// It keeps the time itself, and takes the priority from a prefix.
struct Journald;

impl<S, N> FormatEvent<S, N> for Journald
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<S, N>,
        mut line: Writer,
        event: &Event,
    ) -> fmt::Result {
        let priority = match *event.metadata().level() {
            Level::ERROR => 3,
            Level::WARN => 4,
            Level::INFO => 6,
            _ => 7,
        };
        write!(line, "<{priority}>")?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}
