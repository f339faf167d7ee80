//! Streamable HTTP: one POST, whose replies come as JSON or on an event stream.

use std::{
    future, io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use jiff::Timestamp;
use lasthop_net::{read_capped, retry_after, trusted_client};
use lasthop_wire::{codes, headers::SESSION_ID};
use reqwest::{
    Method, RequestBuilder, Response, StatusCode,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, RETRY_AFTER, WWW_AUTHENTICATE},
    redirect,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};
use url::Url;

use crate::{
    credentials::Credential,
    error::Error,
    messages::{LARGEST_MESSAGE, Message, Replies, TIMEOUT},
};

/// The first event of HTTP+SSE.
pub(crate) const ENDPOINT_EVENT: &str = "endpoint";
const EVENT_STREAM: &str = "text/event-stream";
const MOST_REDIRECTS: usize = 5;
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

type Events = BoxStream<'static, Result<Sse, Error>>;

/// It follows a redirect that keeps the request as it is, within the origin: the credential goes along.
pub fn http_client() -> reqwest::Result<reqwest::Client> {
    let redirects = redirect::Policy::custom(|attempt| {
        let is_harmless = matches!(attempt.status().as_u16(), 307 | 308)
            && attempt.previous().len() <= MOST_REDIRECTS
            && attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
        if is_harmless { attempt.follow() } else { attempt.stop() }
    });
    trusted_client().timeout(TIMEOUT).redirect(redirects).referer(false).build()
}

#[derive(Clone)]
pub struct Endpoint {
    pub http: reqwest::Client,
    pub url: Url,
    /// Sent with every request. A credential takes the place of `Authorization`.
    pub headers: Arc<HeaderMap>,
    pub credential: Credential,
    pub now: Now,
}

impl Endpoint {
    pub fn is_anonymous(&self) -> bool {
        matches!(self.credential, Credential::None) && self.headers.is_empty()
    }

    /// Sends to any URL of the source, with its credential. A refused access token is renewed once.
    pub async fn send(
        &self,
        method: Method,
        url: &Url,
        complete: impl Fn(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Error> {
        let send = |token: &Option<String>| {
            let mut headers = HeaderMap::clone(&self.headers);
            if token.is_some() {
                headers.remove(AUTHORIZATION);
            }
            let request = complete(self.http.request(method.clone(), url.clone())).headers(headers);
            token.iter().fold(request, RequestBuilder::bearer_auth).send()
        };
        let token = self.credential.bearer(None, (self.now)()).await?;
        let response = send(&token).await?;
        if response.status() != StatusCode::UNAUTHORIZED || !self.credential.can_be_renewed() {
            return Ok(response);
        }
        Ok(send(&self.credential.bearer(token.as_deref(), (self.now)()).await?).await?)
    }

    /// A GET that stays open.
    pub(crate) async fn listen(&self, headers: &[(String, String)]) -> Result<Events, Error> {
        let complete = |request: RequestBuilder| {
            with_headers(request.header(ACCEPT, EVENT_STREAM), headers).timeout(NO_TIMEOUT)
        };
        let response = self.accepted(self.send(Method::GET, &self.url, complete).await?).await?;
        match is_a_stream(&response) {
            true => Ok(events_in(response)),
            false => Err(Error::Unreadable("expected an event stream".into())),
        }
    }

    /// Posts a message whose replies come on another connection.
    pub(crate) async fn hand_in(&self, url: &Url, message: &Value) -> Result<(), Error> {
        let response = self.send(Method::POST, url, |request| request.json(message)).await?;
        self.accepted(response).await.map(drop)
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
        let response = self.accepted(self.send(Method::POST, &self.url, complete).await?).await?;
        let session_id = header(&response, SESSION_ID).map(str::to_owned);
        let replies = match is_a_stream(&response) {
            true => messages_in(events_in(response)),
            false => stream::iter(read_one(response).await?.map(Ok)).boxed(),
        };
        Ok((replies, session_id))
    }

    async fn accepted(&self, response: Response) -> Result<Response, Error> {
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(self.refusal(response).await)
        }
    }

    /// A JSON-RPC error may come with any status, and mostly says more than the status does.
    async fn refusal(&self, response: Response) -> Error {
        let status = response.status();
        let challenge = self.invitation_to_sign_in(&response);
        let wait = header(&response, RETRY_AFTER.as_str());
        let not_before = wait.and_then(|wait| retry_after(wait, (self.now)()));
        let said = read_one(response).await.ok().flatten().and_then(|message| message.error());
        let plain = Error::Http { status, not_before };
        match (status.as_u16(), said) {
            (400 | 403 | 404, Some(error)) if REFUSALS.iter().any(|&it| error.has_code(it)) => {
                error
            }
            (401 | 403, _) if !self.credential.is_configured() => Error::TokenRefused(status),
            (401, _) => challenge.map_or(Error::Denied(status), Error::WantsSignIn),
            (403, _) => Error::Denied(status),
            (300..=399, _) => Error::SetUp(format!(
                "{plain}, which is followed only as 307 or 308 within the origin: check its url"
            )),
            (429 | 501.., _) => plain,
            (400..=499, said) => Error::SessionLost(Box::new(said.unwrap_or(plain))),
            (_, said) => said.unwrap_or(plain),
        }
    }

    fn invitation_to_sign_in(&self, response: &Response) -> Option<String> {
        let has_credential = !matches!(self.credential, Credential::None)
            || self.headers.contains_key(AUTHORIZATION);
        let challenges = response.headers().get_all(WWW_AUTHENTICATE).iter();
        let mut challenges = challenges.filter_map(|value| value.to_str().ok());
        let bearer = challenges.find(|it| it.to_ascii_lowercase().contains("bearer"));
        bearer.filter(|_| !has_credential).map(str::to_owned)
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

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn is_a_stream(response: &Response) -> bool {
    header(response, CONTENT_TYPE.as_str()).is_some_and(|kind| kind.starts_with(EVENT_STREAM))
}

pub(crate) fn messages_in(events: Events) -> Replies {
    let messages = events.filter_map(|event| {
        future::ready(match event {
            // Some servers of HTTP+SSE take a POST for the GET that opens their stream.
            Ok(event) if event.event.as_deref() == Some(ENDPOINT_EVENT) => {
                let cause = Error::Unreadable("it speaks HTTP+SSE".into());
                Some(Err(Error::SessionLost(Box::new(cause))))
            }
            Ok(event) => event.data.and_then(|data| Message::parse(data.as_bytes())).map(Ok),
            Err(error) => Some(Err(error)),
        })
    });
    messages.boxed()
}

fn events_in(response: Response) -> Events {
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
    let events = SseStream::from_bytes_stream(capped).map(move |event| {
        unparsed.store(0, Ordering::Relaxed);
        event.map_err(|error| Error::Unreachable(error.to_string()))
    });
    events.boxed()
}
