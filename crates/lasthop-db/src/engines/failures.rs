//! The last write that the engine failed. A probe may succeed where real writes do not.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use rusqlite::{ErrorCode, ffi::SQLITE_CONSTRAINT_TRIGGER};

use crate::error::{Error, Result};

const COUNTS_FOR: Duration = Duration::from_secs(5);
/// PostgreSQL's SQLSTATEs for a bad value, a constraint, a value that is too large, a statement
/// after one that failed, and a lock that the caller would not wait for.
const CALLER_FAULTS: [&str; 5] = ["22", "23", "54", "25P02", "55P03"];

#[derive(Clone, Default)]
pub(crate) struct LastFailure(Arc<Mutex<Option<(Instant, Error)>>>);

impl LastFailure {
    pub fn note(&self, error: &Error) {
        if is_engine_fault(error) {
            *self.0.lock().expect("never poisoned") = Some((Instant::now(), error.clone()));
        }
    }

    pub fn check(&self) -> Result<()> {
        match &*self.0.lock().expect("never poisoned") {
            Some((at, error)) if at.elapsed() < COUNTS_FOR => Err(error.clone()),
            _ => Ok(()),
        }
    }
}

/// What one caller's input can bring about must not take a node out of service.
fn is_engine_fault(error: &Error) -> bool {
    let Error::Engine(cause) = error else { return matches!(error, Error::Full) };
    match (cause.downcast_ref(), cause.downcast_ref()) {
        (Some(rusqlite::Error::SqliteFailure(failure, _)), _) => match failure.code {
            // None of our constraints is a trigger.
            ErrorCode::ConstraintViolation => failure.extended_code == SQLITE_CONSTRAINT_TRIGGER,
            code => !matches!(code, ErrorCode::TooBig | ErrorCode::TypeMismatch),
        },
        (_, Some(sqlx::Error::Database(failure))) => {
            !failure.code().is_some_and(|code| CALLER_FAULTS.iter().any(|it| code.starts_with(it)))
        }
        _ => false,
    }
}
