//! The outside of a program: runtime, logs, signals, output and exit code.

pub mod logs;
pub mod sweeps;

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

/// Our own progress, and only the troubles of our libraries.
pub const USUAL_LOGS: &str = "warn,lasthop=info,permit_=info";

/// Runs a command to its end. `RUST_LOG` replaces `log_filter`.
pub fn run(log_filter: &str, command: impl Future<Output = Result<()>>) -> ExitCode {
    run_or(ExitCode::FAILURE, log_filter, command)
}

pub fn run_or(
    failure: ExitCode,
    log_filter: &str,
    command: impl Future<Output = Result<()>>,
) -> ExitCode {
    let outcome = logs::start(log_filter).and_then(|()| {
        let runtime = tokio::runtime::Runtime::new()?;
        let outcome = runtime.block_on(command);
        // A read of stdin cannot be cancelled, and would keep the process alive.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            failure
        }
    }
}

/// Prints a line of results. A reader that has seen enough, such as `head`, is not an error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the result"),
    }
}

/// Other people's text must not be able to steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Notified by each SIGHUP.
pub fn reload_signal() -> Result<Arc<Notify>> {
    let asked = Arc::new(Notify::new());
    #[cfg(unix)]
    {
        let mut hangup = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
        let asked = asked.clone();
        tokio::spawn(async move {
            while hangup.recv().await.is_some() {
                asked.notify_one();
            }
        });
    }
    Ok(asked)
}

/// Cancelled by Ctrl-C or SIGTERM.
pub fn shutdown_signal() -> Result<CancellationToken> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;

    let shutdown = CancellationToken::new();
    let trigger = shutdown.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
        trigger.cancel();
    });
    Ok(shutdown)
}
