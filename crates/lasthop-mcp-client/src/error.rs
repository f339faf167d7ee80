//! Why a request has no result.

use std::{error::Error as _, iter};

use jiff::Timestamp;
use lasthop_net::TokenError;
use reqwest::StatusCode;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot reach the source: {0}")]
    Unreachable(String),
    #[error("the source did not answer in time")]
    Silent,
    #[error("the source's command has ended: see what it wrote to the log")]
    Ended,
    #[error("the source answered {status}")]
    Http { status: StatusCode, not_before: Option<Timestamp> },
    #[error("the source's answer cannot be read: {0:.500}")]
    Unreadable(String),
    #[error("the source said: {message:.500} ({code})")]
    Rpc { code: i32, message: String },
    /// The source has forgotten our session, or speaks another protocol era than we thought.
    #[error(transparent)]
    SessionLost(Box<Self>),
    /// Something is wrong with the config, or with how the source answers to it.
    #[error("{0}")]
    SetUp(String),
    #[error("the source is a command, which takes no token")]
    TakesNoToken,
    /// Of the caller's own token. A refusal of the configured credential is [`Self::Denied`].
    #[error("the source answered {0}")]
    TokenRefused(StatusCode),
    #[error("the source answered {0}: check its token in the config")]
    Denied(StatusCode),
    /// No credential was sent. It holds the source's `WWW-Authenticate`.
    #[error(
        "the source answered 401 Unauthorized: sign in to it, or check its token in the config"
    )]
    WantsSignIn(String),
    #[error("the sign-in to the source has ended: sign in again")]
    SignedOut,
}

impl Error {
    /// For the log, which must not hold what a source says: that may quote an address or a token.
    pub fn brief(&self) -> String {
        match self {
            Self::Rpc { code, .. } => format!("the source answered with the error {code}"),
            Self::SessionLost(cause) => cause.brief(),
            Self::Unreadable(_) => "the source's answer cannot be read".into(),
            _ => self.to_string(),
        }
    }

    pub fn has_code(&self, wanted: i32) -> bool {
        matches!(self, Self::Rpc { code, .. } if *code == wanted)
    }

    /// Whether asking for something else would be of no use now.
    pub fn is_unreachable(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Silent | Self::Ended)
    }

    /// Some servers, and gateways before them, answer so to a method that they do not know.
    pub(crate) fn may_mean_an_unknown_method(&self) -> bool {
        match self {
            Self::Denied(status) | Self::TokenRefused(status) => *status == StatusCode::FORBIDDEN,
            Self::Http { status, .. } => matches!(status.as_u16(), 500 | 501),
            Self::Unreadable(_) => true,
            _ => false,
        }
    }

    /// From `Retry-After`.
    pub fn not_before(&self) -> Option<Timestamp> {
        match self {
            Self::Http { not_before, .. } => *not_before,
            _ => None,
        }
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() {
            return Self::Silent;
        }
        // The URL may hold a secret.
        let error = error.without_url();
        let root_cause = iter::successors(error.source(), |&cause| cause.source()).last();
        Self::Unreachable(root_cause.unwrap_or(&error).to_string())
    }
}

impl From<TokenError> for Error {
    fn from(error: TokenError) -> Self {
        match error {
            TokenError::Refused { .. } => Self::SetUp(error.to_string()),
            _ => Self::Unreachable(error.to_string()),
        }
    }
}
