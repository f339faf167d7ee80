//! Streamable HTTP: one POST, whose replies come as JSON or on an event stream.

use std::{
    future, io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use lasthop_net::{AccessTokens, read_capped, retry_after, trusted_client};
use lasthop_wire::{codes, headers::SESSION_ID};
use reqwest::{
    Method, RequestBuilder, Response, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER},
};
use serde_json::Value;
use sse_stream::SseStream;
use url::Url;

use crate::{
    error::Error,
    messages::{LARGEST_MESSAGE, Message, Replies, TIMEOUT},
};

/// Whoever reads the replies says how long to wait for each.
const NO_TIMEOUT: Duration = Duration::from_hours(365 * 24);
/// Errors that refuse the request itself, whatever the state of the session or the credential.
const REFUSALS: [i32; 5] = [
    codes::INVALID_PARAMS,
    codes::NOT_FOUND,
    codes::FORBIDDEN,
    codes::UNSUPPORTED,
    codes::CALLBACK,
];

/// The caller's clock, by which access tokens expire and `Retry-After` is counted.
pub type Now = Arc<dyn Fn() -> Timestamp + Send + Sync>;

pub fn http_client() -> reqwest::Result<reqwest::Client> {
    trusted_client().timeout(TIMEOUT).build()
}

#[derive(Clone)]
pub struct Endpoint {
    pub http: reqwest::Client,
    pub url: Url,
    pub credential: Credential,
    pub now: Now,
}

#[derive(Clone)]
pub enum Credential {
    None,
    Fixed(Arc<str>),
    OAuth(Arc<AccessTokens>),
    /// A bearer token that the caller gave in place of the configured credential.
    OfCaller(Arc<str>),
}

impl Endpoint {
    /// Sends to any URL of the source, with its credential. A refused access token is renewed once.
    pub async fn send(
        &self,
        method: Method,
        url: &Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Error> {
        let request = || complete(self.http.request(method.clone(), url.clone()));
        let tokens = match &self.credential {
            Credential::None => return Ok(request().send().await?),
            Credential::Fixed(token) | Credential::OfCaller(token) => {
                return Ok(request().bearer_auth(token).send().await?);
            }
            Credential::OAuth(tokens) => tokens,
        };
        let token = tokens.current((self.now)()).await?;
        let response = request().bearer_auth(&token).send().await?;
        if response.status() != StatusCode::UNAUTHORIZED {
            return Ok(response);
        }
        tokens.forget(&token).await;
        Ok(request().bearer_auth(tokens.current((self.now)()).await?).send().await?)
    }

    /// Gives the id of the session too, if this message began one.
    pub(crate) async fn post(
        &self,
        message: &Value,
        headers: &[(String, String)],
    ) -> Result<(Replies, Option<String>), Error> {
        let complete = |request: RequestBuilder| {
            let request = request.header(ACCEPT, "application/json, text/event-stream");
            with_headers(request, headers).timeout(NO_TIMEOUT).json(message)
        };
        let response = self.send(Method::POST, &self.url, complete).await?;
        if !response.status().is_success() {
            return Err(self.refusal(response).await);
        }
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let session_id = header(SESSION_ID).map(str::to_owned);
        let replies = match header(CONTENT_TYPE.as_str()) {
            Some(kind) if kind.starts_with("text/event-stream") => read_stream(response),
            _ => stream::iter(read_one(response).await?.map(Ok)).boxed(),
        };
        Ok((replies, session_id))
    }

    /// A JSON-RPC error may come with any status, and mostly says more than the status does.
    async fn refusal(&self, response: Response) -> Error {
        let status = response.status();
        let wait = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
        let not_before = wait.and_then(|wait| retry_after(wait, (self.now)()));
        let said = read_one(response).await.ok().flatten().and_then(|message| message.error());
        let plain = Error::Http { status, not_before };
        match (status.as_u16(), said) {
            (400 | 403 | 404, Some(error)) if REFUSALS.iter().any(|&it| error.has_code(it)) => {
                error
            }
            (401 | 403, _) if matches!(self.credential, Credential::OfCaller(_)) => {
                Error::TokenRefused(status)
            }
            (401 | 403, _) => Error::SetUp(format!("{plain}: check its token in the config")),
            (429 | 501.., _) => plain,
            (400..=499, said) => Error::SessionLost(Box::new(said.unwrap_or(plain))),
            (_, said) => said.unwrap_or(plain),
        }
    }
}

pub(crate) fn with_headers(
    request: RequestBuilder,
    headers: &[(String, String)],
) -> RequestBuilder {
    headers.iter().fold(request, |request, (name, value)| request.header(name, value))
}

async fn read_one(response: Response) -> reqwest::Result<Option<Message>> {
    Ok(read_capped(response, LARGEST_MESSAGE).await?.and_then(|body| Message::parse(&body)))
}

fn read_stream(response: Response) -> Replies {
    let unparsed = Arc::new(AtomicUsize::new(0));
    let received = unparsed.clone();
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let capped = response.bytes_stream().map(move |chunk| {
        let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
        if received.fetch_add(chunk.len(), Ordering::Relaxed) > LARGEST_MESSAGE {
            return Err(io::Error::other("a message is too large"));
        }
        // The parser of events refuses bytes that are no UTF-8.
        let mut text =
            String::with_capacity(decoder.max_utf8_buffer_length(chunk.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(&chunk, &mut text, false);
        Ok(io::Cursor::new(text))
    });
    let messages = SseStream::from_bytes_stream(capped).filter_map(move |frame| {
        unparsed.store(0, Ordering::Relaxed);
        future::ready(match frame {
            Ok(frame) => frame.data.and_then(|data| Message::parse(data.as_bytes())).map(Ok),
            Err(error) => Some(Err(Error::Unreachable(error.to_string()))),
        })
    });
    messages.boxed()
}
