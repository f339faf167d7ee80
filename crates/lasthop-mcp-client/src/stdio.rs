//! A source that is a command. One process serves all requests.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    process::Stdio,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use futures_util::{StreamExt, stream};
use lasthop_wire::{codes, events::STREAM_ID};
use serde_json::{Value, json};
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout, Command},
    sync::mpsc,
};
use tokio_util::{
    codec::{AnyDelimiterCodec, FramedRead},
    sync::CancellationToken,
    task::TaskTracker,
};

use crate::{
    error::Error,
    messages::{LARGEST_MESSAGE, Message, Replies},
};

/// How long a process may take to end once its stdin is closed.
pub const STOP_TIMEOUT: Duration = Duration::from_secs(2);
const UNREAD_REPLIES: usize = 16;

pub struct Program {
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub folder: PathBuf,
    pub running: TaskTracker,
}

/// Dropping it ends the process.
pub struct Process(Arc<Pipes>);

struct Pipes {
    outgoing: mpsc::UnboundedSender<Value>,
    /// By the id of their request.
    listeners: Mutex<HashMap<u64, mpsc::Sender<Message>>>,
    ended: CancellationToken,
}

impl Process {
    pub fn start(Program { command, args, env, folder, running }: &Program) -> Result<Self, Error> {
        let mut command = Command::new(command);
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command
            .args(args)
            .envs(env)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .map_err(|error| Error::SetUp(format!("cannot run the source's command: {error}")))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (outgoing, to_write) = mpsc::unbounded_channel();
        let pipes =
            Arc::new(Pipes { outgoing, listeners: Mutex::default(), ended: Default::default() });
        let process = Self(pipes.clone());
        let group = Group(child.id());
        running.spawn(async move {
            let _until_the_end = group;
            tokio::select! {
                () = write(stdin, to_write) => {}
                () = pipes.read(stdout) => {}
                () = pipes.ended.cancelled() => {}
            }
            pipes.ended.cancel();
            pipes.listeners().clear();
            let _ = tokio::time::timeout(STOP_TIMEOUT, child.wait()).await;
        });
        Ok(process)
    }

    pub fn has_ended(&self) -> bool {
        self.0.ended.is_cancelled()
    }

    pub fn notify(&self, message: Value) {
        self.0.send(message);
    }

    pub fn request(&self, id: u64, message: Value) -> Result<Replies, Error> {
        let (listener, mut replies) = mpsc::channel(UNREAD_REPLIES);
        self.0.listeners().insert(id, listener);
        let pending = Pending { id, pipes: self.0.clone() };
        if self.has_ended() {
            return Err(Error::Ended);
        }
        self.0.send(message);
        let replies = stream::poll_fn(move |context| {
            let _until_dropped = &pending;
            replies.poll_recv(context).map(|reply| Some(reply.ok_or(Error::Ended)))
        });
        Ok(replies.boxed())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.ended.cancel();
    }
}

/// Kills the process group, since killing only a launcher such as `npx` leaves the real server behind.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(id) = self.0.and_then(|id| rustix::process::Pid::from_raw(id.try_into().ok()?))
        {
            let _ = rustix::process::kill_process_group(id, rustix::process::Signal::KILL);
        }
    }
}

/// A request, which is cancelled if nobody waits for its answer any more.
struct Pending {
    id: u64,
    pipes: Arc<Pipes>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if self.pipes.listeners().remove(&self.id).is_some() {
            let params = json!({"requestId": self.id});
            self.pipes.send(
                json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
            );
        }
    }
}

async fn write(mut stdin: ChildStdin, mut messages: mpsc::UnboundedReceiver<Value>) {
    while let Some(message) = messages.recv().await {
        if stdin.write_all(format!("{message}\n").as_bytes()).await.is_err() {
            return;
        }
    }
}

impl Pipes {
    fn listeners(&self) -> MutexGuard<'_, HashMap<u64, mpsc::Sender<Message>>> {
        self.listeners.lock().expect("never poisoned")
    }

    fn send(&self, message: Value) {
        let _ = self.outgoing.send(message);
    }

    /// A line that is not JSON-RPC, such as a greeting, is passed over.
    async fn read(&self, stdout: ChildStdout) {
        let codec = AnyDelimiterCodec::new_with_max_length(vec![b'\n'], vec![], LARGEST_MESSAGE);
        let mut lines = FramedRead::new(stdout, codec);
        while let Some(Ok(line)) = lines.next().await {
            let Some(message) = Message::parse(&line) else { continue };
            if let Some(listener) = self.route(&message) {
                let _ = listener.send(message).await;
            }
        }
    }

    fn route(&self, message: &Message) -> Option<mpsc::Sender<Message>> {
        match (&message.id, message.method.as_deref()) {
            (Some(id), None) => self.listeners().remove(&id.as_u64()?),
            (Some(id), Some(method)) => {
                let error =
                    json!({"code": codes::METHOD_NOT_FOUND, "message": "nobody is here to ask"});
                let (part, body) =
                    if method == "ping" { ("result", json!({})) } else { ("error", error) };
                self.send(json!({"jsonrpc": "2.0", "id": id, part: body}));
                None
            }
            (None, _) => {
                let params: Value = serde_json::from_str(message.params()).ok()?;
                self.listeners().get(&params["_meta"][STREAM_ID].as_u64()?).cloned()
            }
        }
    }
}
