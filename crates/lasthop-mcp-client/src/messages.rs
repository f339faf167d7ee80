//! JSON-RPC, whatever carries it.

use std::time::Duration;

use futures_util::stream::BoxStream;
use lasthop_wire::{codes, headers};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};

use crate::error::Error;

/// For an answer. It is longer than a source takes to give up on its challenge, so that we hear why.
pub const TIMEOUT: Duration = Duration::from_secs(15);
pub(crate) const LARGEST_MESSAGE: usize = 16 << 20;

/// The notifications that belong to one request, and then its answer.
pub type Replies = BoxStream<'static, Result<Message, Error>>;

pub struct Request {
    pub(crate) method: &'static str,
    pub(crate) params: Value,
    /// Headers for proxies, which route a request without reading its body.
    pub(crate) routing: Vec<(String, String)>,
}

impl Request {
    pub fn new(method: &'static str, params: impl Serialize) -> Self {
        Self { method, params: json!(params), routing: Vec::new() }
    }

    /// Names the event, the tool or the task in the `Mcp-Name` header.
    pub fn about(mut self, name: &str) -> Self {
        self.routing.push((headers::NAME.to_owned(), headers::encode(name)));
        self
    }
}

/// Its parts are left as text, so that one event which nests too deep does not spoil the rest.
#[derive(Deserialize)]
pub struct Message {
    pub(crate) id: Option<Value>,
    pub method: Option<String>,
    params: Option<Box<RawValue>>,
    result: Option<Box<RawValue>>,
    error: Option<RpcError>,
}

#[derive(Deserialize)]
struct RpcError {
    code: i32,
    #[serde(default)]
    message: String,
}

impl Message {
    /// Bytes that are no UTF-8 are replaced, as the official clients do.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        serde_json::from_str(&String::from_utf8_lossy(bytes)).ok()
    }

    pub fn params(&self) -> &str {
        self.params.as_deref().map_or("{}", RawValue::get)
    }

    pub fn error(&self) -> Option<Error> {
        let RpcError { code, message } = self.error.as_ref()?;
        Some(Error::Rpc { code: codes::modern(*code), message: message.clone() })
    }

    pub fn is_answer(&self) -> bool {
        self.result.is_some() || self.error.is_some()
    }

    pub(crate) fn result<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.error().map_or(Ok(()), Err)?;
        serde_json::from_str(self.result.as_deref().map_or("null", RawValue::get))
            .map_err(|error| Error::Unreadable(error.to_string()))
    }
}
