//! A connection on which all replies come mixed, as with stdio and HTTP+SSE. It hands each reply to
//! the request that waits for it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use futures_util::{StreamExt, stream};
use lasthop_wire::{codes, events::STREAM_ID};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::{
    error::Error,
    messages::{Message, Replies},
    updates::Updates,
};

const UNREAD_REPLIES: usize = 16;

type Listener = mpsc::Sender<Result<Message, Error>>;
pub type Outgoing = mpsc::UnboundedReceiver<Value>;

/// The session's side. Dropping it ends the connection.
pub struct Line(Arc<Switchboard>);

/// The transport's side.
pub struct Switchboard {
    outgoing: mpsc::UnboundedSender<Value>,
    /// By the id of their request.
    listeners: Mutex<HashMap<u64, Listener>>,
    updates: Arc<Updates>,
    ended: CancellationToken,
    /// What a request gets once the connection has ended.
    end: Error,
}

impl Line {
    pub fn new(updates: Arc<Updates>, end: Error) -> (Self, Arc<Switchboard>, Outgoing) {
        let (outgoing, to_write) = mpsc::unbounded_channel();
        let (listeners, ended) = Default::default();
        let board = Arc::new(Switchboard { outgoing, listeners, updates, ended, end });
        (Self(board.clone()), board, to_write)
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
        let pending = Pending { id, board: self.0.clone() };
        if self.has_ended() {
            return Err(self.0.end.clone());
        }
        self.0.send(message);
        let replies = stream::poll_fn(move |context| {
            let pending = &pending;
            let ended = || Err(pending.board.end.clone());
            replies.poll_recv(context).map(|reply| Some(reply.unwrap_or_else(ended)))
        });
        Ok(replies.boxed())
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.0.ended.cancel();
    }
}

/// A request, which is cancelled if nobody waits for its answer any more.
struct Pending {
    id: u64,
    board: Arc<Switchboard>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if self.board.listeners().remove(&self.id).is_some() {
            let params = json!({"requestId": self.id});
            self.board.send(
                json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}),
            );
        }
    }
}

impl Switchboard {
    /// Until either direction fails, or the line is dropped.
    pub async fn run(&self, writing: impl Future<Output = ()>, reading: impl Future<Output = ()>) {
        tokio::select! {
            () = writing => {}
            () = reading => {}
            () = self.ended.cancelled() => {}
        }
        self.ended.cancel();
        self.listeners().clear();
        self.updates.end();
    }

    pub async fn deliver(&self, message: Message) {
        if let Some(listener) = self.route(&message) {
            let _ = listener.send(Ok(message)).await;
        }
    }

    /// For a message that could not be sent.
    pub fn fail(&self, message: &Value, error: Error) {
        let id = message["id"].as_u64().filter(|_| message["method"].is_string());
        if let Some(listener) = id.and_then(|id| self.listeners().remove(&id)) {
            let _ = listener.try_send(Err(error));
        }
    }

    fn listeners(&self) -> MutexGuard<'_, HashMap<u64, Listener>> {
        self.listeners.lock().expect("never poisoned")
    }

    fn send(&self, message: Value) {
        let _ = self.outgoing.send(message);
    }

    fn route(&self, message: &Message) -> Option<Listener> {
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
                self.updates.announce(message);
                let params: Value = serde_json::from_str(message.params()).ok()?;
                self.listeners().get(&params["_meta"][STREAM_ID].as_u64()?).cloned()
            }
        }
    }
}
