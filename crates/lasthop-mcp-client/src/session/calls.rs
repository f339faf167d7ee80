//! Sends requests to a source, in the form that its protocol era asks for.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed},
};

use futures_util::{StreamExt, stream};
use lasthop_wire::{
    codes,
    events::{EXTENSION, REVISION},
    headers,
};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::{sync::Mutex, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use super::capabilities::{Capabilities, TASKS};
use crate::{
    error::Error,
    http::{Endpoint, with_headers},
    line::Line,
    messages::{LARGEST_MESSAGE, Replies, Request, TIMEOUT},
    offers::OfferCache,
    stdio::Program,
    updates::Updates,
};

/// After so many requests in a row with no answer, a command or an SSE stream is started afresh.
const MOST_SILENCES: u32 = 3;

pub enum Transport {
    Http(Endpoint),
    Stdio(Program),
}

pub struct Session {
    pub(super) connection: Connection,
    pub(super) era: Era,
    /// `server/discover` met a fault that may have been a passing one.
    pub(super) is_era_in_doubt: bool,
    pub has: Capabilities,
    pub offers: OfferCache,
    pub(super) updates: Arc<Updates>,
    /// Reads a legacy session's notifications, over Streamable HTTP.
    pub(super) hearing: Mutex<Option<AbortOnDropHandle<()>>>,
    next_id: AtomicU64,
    silences: AtomicU32,
    pub(super) is_over: AtomicBool,
}

pub(super) enum Connection {
    Http { endpoint: Endpoint, session_id: Option<String> },
    Sse(Line),
    Stdio(Line),
}

pub(super) enum Era {
    Stateless,
    /// With no revision until `initialize` is answered.
    Legacy(Option<String>),
}

impl Session {
    pub(super) fn new(connection: Connection, updates: Arc<Updates>) -> Self {
        Self {
            connection,
            era: Era::Stateless,
            is_era_in_doubt: false,
            has: Capabilities::default(),
            offers: OfferCache::default(),
            updates,
            hearing: Mutex::default(),
            next_id: AtomicU64::new(1),
            silences: AtomicU32::new(0),
            is_over: AtomicBool::new(false),
        }
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
            || matches!(&self.connection, Connection::Sse(line) | Connection::Stdio(line)
                if line.has_ended() || self.silences.load(Relaxed) >= MOST_SILENCES)
    }

    /// Whether the source knows this session from any other, as a process of our own does.
    pub fn is_our_own(&self) -> bool {
        !matches!(self.connection, Connection::Http { session_id: None, .. })
    }

    /// Has the next caller shake hands again, unless that would cost a process its state.
    fn expire(&self) {
        if !matches!(self.connection, Connection::Stdio(_)) {
            self.is_over.store(true, Relaxed);
        }
    }

    /// A new handshake with a stateless server costs one request, and loses nothing.
    pub fn expire_if_stateless(&self) {
        if matches!(self.era, Era::Stateless) || self.is_era_in_doubt {
            self.expire();
        }
    }

    pub async fn call<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Error> {
        let calling = async { answer_in(self.open(request).await?).await };
        let Ok(answer) = timeout(TIMEOUT, calling).await else {
            self.silences.fetch_add(1, Relaxed);
            return Err(Error::Silent);
        };
        self.silences.store(0, Relaxed);
        // Many servers that have resources lack one of their lists.
        let is_optional = request.method.starts_with("resources/");
        if !is_optional && answer.as_ref().is_err_and(|it| it.has_code(codes::METHOD_NOT_FOUND)) {
            self.expire();
        }
        answer
    }

    pub async fn open(&self, request: &Request) -> Result<Replies, Error> {
        let sent = self.send(request, Some(self.next_id.fetch_add(1, Relaxed))).await;
        if let Err(Error::SessionLost(_)) = sent {
            self.expire();
        }
        sent.map(|(replies, _)| replies)
    }

    /// With no id, it is a notification.
    pub(super) async fn send(
        &self,
        request: &Request,
        id: Option<u64>,
    ) -> Result<(Replies, Option<String>), Error> {
        let Request { method, params, routing } = request;
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let mut headers = self.headers();
        if let Some(id) = id {
            message["id"] = id.into();
        }
        if let Era::Stateless = self.era {
            message["params"]["_meta"] = meta(method);
            headers.push((headers::METHOD.into(), (*method).into()));
            headers.extend_from_slice(routing);
        }
        match (&self.connection, id) {
            (Connection::Http { endpoint, .. }, _) => endpoint.post(&message, &headers).await,
            (Connection::Sse(line) | Connection::Stdio(line), Some(id)) => {
                Ok((line.request(id, message)?, None))
            }
            (Connection::Sse(line) | Connection::Stdio(line), None) => {
                line.notify(message);
                Ok((stream::empty().boxed(), None))
            }
        }
    }

    pub(super) fn headers(&self) -> Vec<(String, String)> {
        let revision = match &self.era {
            Era::Stateless => Some(REVISION),
            Era::Legacy(revision) => revision.as_deref(),
        };
        let session_id = match &self.connection {
            Connection::Http { session_id, .. } => session_id.as_deref(),
            Connection::Sse(_) | Connection::Stdio(_) => None,
        };
        [(headers::PROTOCOL_VERSION, revision), (headers::SESSION_ID, session_id)]
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())))
            .collect()
    }
}

/// Some servers keep a legacy session until they are told that it is over.
impl Drop for Session {
    fn drop(&mut self) {
        self.updates.end();
        if let Connection::Http { endpoint, session_id: Some(_) } = &self.connection
            && let Ok(runtime) = tokio::runtime::Handle::try_current()
        {
            let (endpoint, headers) = (endpoint.clone(), self.headers());
            runtime.spawn(async move {
                let named = |request| with_headers(request, &headers);
                let _ = endpoint.send(Method::DELETE, &endpoint.url, named).await;
            });
        }
    }
}

pub(super) async fn answer_in<T: DeserializeOwned>(mut replies: Replies) -> Result<T, Error> {
    while let Some(reply) = replies.next().await.transpose()? {
        if reply.is_answer() {
            return reply.result();
        }
    }
    Err(Error::Unreadable(format!("expected JSON-RPC of at most {} MiB", LARGEST_MESSAGE >> 20)))
}

pub(super) fn our_name() -> Value {
    json!({"name": "lasthop", "version": env!("CARGO_PKG_VERSION")})
}

/// We declare the Tasks extension only for its own methods, so that no tool answers with a task.
fn meta(method: &str) -> Value {
    let extension = if method.starts_with("tasks/") { TASKS } else { EXTENSION };
    json!({
        "io.modelcontextprotocol/protocolVersion": REVISION,
        "io.modelcontextprotocol/clientInfo": our_name(),
        "io.modelcontextprotocol/clientCapabilities": {"extensions": {extension: {}}},
    })
}
