//! RFC 9457 problem documents, and extractors that refuse with one.

use std::fmt::Display;

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
        request::Parts,
    },
    response::{IntoResponse, Response},
};
use serde::de::DeserializeOwned;
use serde_json::json;

/// The limit on every request body but an MCP one.
pub const LARGEST_BODY: usize = 256 * 1024;
/// serde_json's own limit.
const DEEPEST_JSON: usize = 127;

#[derive(Debug)]
pub struct Problem {
    status: StatusCode,
    detail: String,
}

/// Goes with a problem's response, for the page that a browser gets in its place.
#[derive(Clone)]
pub(crate) struct Detail(pub String);

impl Problem {
    pub fn new(status: StatusCode, detail: impl Display) -> Self {
        Self { status, detail: detail.to_string() }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    pub fn invalid(detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }

    pub fn not_found(detail: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, detail)
    }

    pub fn unauthorized(detail: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, detail)
    }

    /// For a body that is not `expected`.
    pub fn unreadable(expected: &str, error: &serde_json::Error) -> Self {
        let detail = match error.to_string() {
            cause if cause.starts_with("recursion limit") => {
                format!("the body nests more than {DEEPEST_JSON} levels deep")
            }
            cause => format!("the body is not {expected}: {cause}"),
        };
        Self::new(StatusCode::BAD_REQUEST, detail)
    }

    /// The cause goes to the log. The caller learns only that it may try again.
    pub fn unavailable(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "the service cannot use its database just now: try again",
        )
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let document = json!({
            "type": "about:blank",
            "title": self.status.canonical_reason(),
            "status": self.status.as_u16(),
            "detail": self.detail,
        });
        let mut response =
            (self.status, [(CONTENT_TYPE, "application/problem+json")], Json(document))
                .into_response();
        response.extensions_mut().insert(Detail(self.detail));
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}

pub struct RawBody(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Bytes::from_request(request, state).await.map(Self).map_err(|refusal| {
            match refusal.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => {
                    Problem::new(status, format!("the body is over {} KiB", LARGEST_BODY / 1024))
                }
                status => Problem::new(status, refusal.body_text()),
            }
        })
    }
}

/// A JSON body, whatever its `Content-Type` says. An empty one reads as `{}`.
pub struct JsonBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        let value = match serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes }) {
            Ok(value @ serde_json::Value::Object(_)) => value,
            Ok(_) => return Err(Problem::invalid("the body must be a JSON object")),
            Err(error) => return Err(Problem::unreadable("JSON", &error)),
        };
        serde_path_to_error::deserialize(value).map(Self).map_err(Problem::invalid)
    }
}

/// The variable part of a route, or a tuple of them.
pub struct Segment<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Segment<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        match Path::from_request_parts(parts, state).await {
            Ok(Path(value)) => Ok(Self(value)),
            Err(refusal) => Err(Problem::new(StatusCode::BAD_REQUEST, refusal.body_text())),
        }
    }
}
