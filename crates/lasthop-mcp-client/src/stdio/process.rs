//! Starts the command, and carries messages on its stdin and stdout.

use std::{collections::BTreeMap, path::PathBuf, process::Stdio, sync::Arc, time::Duration};

use futures_util::StreamExt;
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout, Command},
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    task::TaskTracker,
};

use super::{group::Group, stderr::Log};
use crate::{
    error::Error,
    line::{Line, Outgoing, Switchboard},
    messages::{LARGEST_MESSAGE, Message},
    updates::Updates,
};

/// How long a process may take to end once its stdin is closed.
pub const STOP_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Program {
    /// For the log.
    pub name: String,
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub folder: PathBuf,
    pub running: TaskTracker,
}

impl Program {
    pub(crate) fn start(&self, updates: Arc<Updates>) -> Result<Line, Error> {
        let Self { name, command, args, env, folder, running } = self;
        if !folder.is_dir() {
            return Err(Error::SetUp(format!("cwd: {} is not a folder", folder.display())));
        }
        let mut command = Command::new(command);
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command
            .args(args)
            .envs(env)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| Error::SetUp(format!("cannot run the source's command: {error}")))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let stderr = child.stderr.take().expect("it is piped");
        running.spawn(Log::new(name, args, env).copy(stderr));

        let (line, board, outgoing) = Line::new(updates, Error::Ended);
        let group = Group::led_by(&child);
        running.spawn(async move {
            let _until_the_end = group;
            board.run(write(stdin, outgoing), read(stdout, &board)).await;
            let _ = tokio::time::timeout(STOP_TIMEOUT, child.wait()).await;
        });
        Ok(line)
    }
}

async fn write(mut stdin: ChildStdin, mut messages: Outgoing) {
    while let Some(message) = messages.recv().await {
        if stdin.write_all(format!("{message}\n").as_bytes()).await.is_err() {
            return;
        }
    }
}

/// A line that is not JSON-RPC, such as a greeting, is passed over.
async fn read(stdout: ChildStdout, board: &Switchboard) {
    let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], LARGEST_MESSAGE);
    let mut lines = FramedRead::new(stdout, codec);
    while let Some(Ok(line)) = lines.next().await {
        if let Some(message) = Message::parse(&line) {
            board.deliver(message).await;
        }
    }
}
