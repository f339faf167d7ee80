//! Sends requests to a source, in the form that its protocol era asks for.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

use futures_util::{StreamExt, stream};
use lasthop_wire::{
    codes,
    events::{EXTENSION, REVISION},
    headers,
};
use reqwest::Method;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::capabilities::{Capabilities, TASKS};
use crate::{
    error::Error,
    http::{Endpoint, with_headers},
    messages::{LARGEST_MESSAGE, Replies, Request, TIMEOUT},
    offers::OfferCache,
    stdio::{Process, Program},
};

/// After so many requests in a row with no answer, a command is started afresh.
const MOST_SILENCES: u32 = 3;

pub enum Transport {
    Http(Endpoint),
    Stdio(Program),
}

pub struct Session {
    pub(super) connection: Connection,
    pub(super) era: Era,
    pub has: Capabilities,
    pub offers: OfferCache,
    next_id: AtomicU64,
    silences: AtomicU32,
    pub(super) is_over: AtomicBool,
}

pub(super) enum Connection {
    Http { endpoint: Endpoint, session_id: Option<String> },
    Stdio(Process),
}

pub(super) enum Era {
    Stateless,
    /// With no revision until `initialize` is answered.
    Legacy(Option<String>),
}

impl Session {
    pub(super) fn new(transport: &Transport, era: Era) -> Result<Self, Error> {
        let connection = match transport {
            Transport::Http(endpoint) => {
                Connection::Http { endpoint: endpoint.clone(), session_id: None }
            }
            Transport::Stdio(program) => Connection::Stdio(Process::start(program)?),
        };
        Ok(Self {
            connection,
            era,
            has: Capabilities::default(),
            offers: OfferCache::default(),
            next_id: AtomicU64::new(1),
            silences: AtomicU32::new(0),
            is_over: AtomicBool::new(false),
        })
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
            || matches!(&self.connection, Connection::Stdio(process)
                if process.has_ended() || self.silences.load(Relaxed) >= MOST_SILENCES)
    }

    /// Has the next caller shake hands again, unless that would cost a process its state.
    fn expire(&self) {
        if matches!(self.connection, Connection::Http { .. }) {
            self.is_over.store(true, Relaxed);
        }
    }

    /// A new handshake with a stateless server costs one request, and loses nothing.
    pub fn expire_if_stateless(&self) {
        if let Era::Stateless = self.era {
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
        if answer.as_ref().is_err_and(|error| error.has_code(codes::METHOD_NOT_FOUND)) {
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
            (Connection::Stdio(process), Some(id)) => Ok((process.request(id, message)?, None)),
            (Connection::Stdio(process), None) => {
                process.notify(message);
                Ok((stream::empty().boxed(), None))
            }
        }
    }

    fn headers(&self) -> Vec<(String, String)> {
        let revision = match &self.era {
            Era::Stateless => Some(REVISION),
            Era::Legacy(revision) => revision.as_deref(),
        };
        let session_id = match &self.connection {
            Connection::Http { session_id, .. } => session_id.as_deref(),
            Connection::Stdio(_) => None,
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
