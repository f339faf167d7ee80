//! A refusal in OAuth's words (RFC 6749, section 5.2).

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::Problem;
use serde_json::json;

#[derive(Debug)]
pub enum OAuthError {
    /// The code, and what the client's builder can do about it.
    Refused(&'static str, String),
    TooMany,
    Database(lasthop_db::Error),
}

pub fn refuse<T>(code: &'static str, description: impl Into<String>) -> Result<T, OAuthError> {
    Err(OAuthError::Refused(code, description.into()))
}

impl From<lasthop_db::Error> for OAuthError {
    fn from(cause: lasthop_db::Error) -> Self {
        Self::Database(cause)
    }
}

impl IntoResponse for OAuthError {
    fn into_response(self) -> Response {
        let (status, code, description) = match self {
            Self::Refused(code @ "invalid_client", why) => (StatusCode::UNAUTHORIZED, code, why),
            Self::Refused(code, why) => (StatusCode::BAD_REQUEST, code, why),
            Self::TooMany => {
                let why = "there have been too many new clients: try again in an hour";
                (StatusCode::TOO_MANY_REQUESTS, "temporarily_unavailable", why.into())
            }
            Self::Database(cause) => return Problem::unavailable(cause).into_response(),
        };
        let body = Json(json!({"error": code, "error_description": description}));
        let mut response = (status, body).into_response();
        let (name, value) = match status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Basic realm=\"clients\""),
            StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "3600"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
