//! Runs a command once, and classifies how it ended.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
};

use tokio::{io::AsyncWriteExt, process::Command, time::timeout};

use super::config::{CommandConfig, CommandsConfig};
use crate::channel::{Outcome, Scope, Shared};

/// From `sysexits.h`.
const DATA_ERROR: i32 = 65;
const NO_USER: i32 = 67;
const CONFIG_ERROR: i32 = 78;

pub(crate) struct Runner {
    pub(super) commands: CommandsConfig,
    pub(super) folder: PathBuf,
}

impl Runner {
    pub fn named(&self, name: &str) -> Result<&CommandConfig, String> {
        let missing = || format!("the config has no [commands.{}] table", name.escape_debug());
        self.commands.get(name).ok_or_else(missing)
    }

    /// A bare name is left to `PATH`.
    pub fn program_of(&self, config: &CommandConfig) -> PathBuf {
        let program = Path::new(&config.run.program);
        if program.components().count() > 1 { self.folder.join(program) } else { program.into() }
    }

    /// What the program prints is dropped, since it may quote an address or a secret.
    pub async fn run(&self, name: &str, to: &str, text: &Shared) -> Outcome {
        let ours = |reason| Outcome::Misconfigured { reason, scope: Scope::Destination };
        let config = match self.named(name) {
            Ok(config) => config,
            Err(reason) => return ours(reason),
        };
        let mut command = Command::new(self.program_of(config));
        command.args(config.run.arguments_for(&text.brief, to)).current_dir(&self.folder);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) => return ours(format!("the command {name} cannot be started: {error}")),
        };
        let (mut input, id) = (child.stdin.take().expect("it is piped"), child.id());
        let line = [text.to_json(), b"\n".into()].concat();
        // The program need not read it.
        let feeding = tokio::spawn(async move { input.write_all(&line).await });
        let ended = timeout(config.timeout.0, child.wait()).await;
        feeding.abort();

        let retry = |reason| Outcome::Retry {
            reason,
            scope: Scope::Unclear,
            not_before: None,
            is_ours: false,
        };
        let Ok(Ok(status)) = ended else {
            id.into_iter().for_each(kill_group);
            return retry(format!("the command {name} did not end within {:?}", config.timeout.0));
        };
        let reason = format!("the command {name} ended with {status}");
        match status.code() {
            Some(0) => Outcome::Sent,
            Some(DATA_ERROR) => Outcome::Refused(reason),
            Some(NO_USER) => Outcome::Dead(reason),
            // A shell gives the last two for a program that it cannot run.
            Some(CONFIG_ERROR | 126 | 127) => {
                Outcome::Misconfigured { reason, scope: Scope::Unclear }
            }
            _ => retry(reason),
        }
    }
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = id.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}
