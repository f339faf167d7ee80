//! The status that each error of a use case gets.

use axum::http::StatusCode;
use lasthop_serve::problem::Problem;
use lasthop_signin::AccountError;

use crate::{identity::Unsure, model::error::Error, web::visit::Visit};

impl From<Unsure> for Problem {
    fn from(fault: Unsure) -> Self {
        match fault {
            Unsure::Issuer(_) => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "the identity provider cannot be reached just now: try again",
            ),
            Unsure::Database(cause) => Self::unavailable(cause),
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        match error {
            Error::NotFound => Self::not_found(error),
            Error::Invalid(_) => Self::invalid(error),
            Error::Refused(_) | Error::Stale => Self::new(StatusCode::CONFLICT, error),
            Error::Database(_) => Self::unavailable(error),
        }
    }
}

/// Turns a refusal into `None`, for a form. After a second click or from a stale page, the fresh
/// page is the best explanation.
pub fn unless_refused<T>(outcome: Result<T, Error>) -> Result<Option<T>, Problem> {
    outcome
        .map(Some)
        .or_else(|error| error.into_refusal().map(|_| None).map_err(Problem::unavailable))
}

pub fn account_problem(error: AccountError) -> Problem {
    match error {
        AccountError::Database(cause) => Problem::unavailable(cause),
        AccountError::TooMany => Problem::new(StatusCode::TOO_MANY_REQUESTS, error),
        AccountError::BadPasskey | AccountError::Gone => Problem::new(StatusCode::CONFLICT, error),
    }
}

/// The status of a form that was refused, and its reasons in the visitor's language.
pub fn explained(visit: &Visit, error: Error) -> Result<(StatusCode, Vec<String>), Problem> {
    let status = match error {
        Error::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::CONFLICT,
    };
    Ok((status, visit.reasons(&error.into_refusal().map_err(Problem::unavailable)?)))
}
