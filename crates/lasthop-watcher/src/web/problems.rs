//! The one place where an error of the use cases gets its status.

use axum::http::StatusCode;
use lasthop_serve::problem::Problem;

use crate::{model::error::Error, watching::Rejection};

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(_) => Self::invalid(error),
            Error::NoSuchPerson | Error::NoSuchWatch | Error::NoSuchNotice => {
                Self::not_found(error)
            }
            Error::TooMany(_) => Self::new(StatusCode::TOO_MANY_REQUESTS, error),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}

impl From<Rejection> for Problem {
    fn from(rejection: Rejection) -> Self {
        let status = match rejection {
            Rejection::NoSuchSource => StatusCode::NOT_FOUND,
            Rejection::NotKnownYet => StatusCode::SERVICE_UNAVAILABLE,
            Rejection::Unverified(_) => StatusCode::UNAUTHORIZED,
            Rejection::OtherEvent => StatusCode::BAD_REQUEST,
            Rejection::Malformed(error) => return Self::unreadable("an MCP event", &error),
            Rejection::Database(cause) => return Self::unavailable(cause),
        };
        Self::new(status, rejection)
    }
}
