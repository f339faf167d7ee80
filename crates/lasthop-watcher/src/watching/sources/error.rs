//! Why a check at a source failed, and whose fault that is.

use jiff::Timestamp;
use lasthop_mcp_client::Error as ClientError;
use lasthop_readings::Fault;
use lasthop_wire::codes;
use reqwest::StatusCode;

use crate::model::{check_retry::Failure, source::Blame};

/// Shown as a watch's `reason`, so each says what to fix.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SourceError {
    #[error(transparent)]
    Client(ClientError),
    #[error("the source answered {0}: replace the watch's token")]
    TokenRefused(StatusCode),
    /// It may be the source's passing fault. If it lasts, the sign-in is ended.
    #[error("the source refuses the person's sign-in")]
    SignInRefused,
    /// The source does not have what the watch asks for.
    #[error("{0:.2000}")]
    Lacks(String),
    /// The source goes on trying, whatever the error's code.
    #[error("the source's stream reports an error: {0}")]
    InStream(String),
    #[error("the source gave an error: {0:.500}")]
    ToolFailed(String),
    #[error("{0}, which is believed if it happens again")]
    Doubtful(&'static str),
    /// Counts as an outage, so that the operator has time to find the key before anyone is alarmed.
    #[error(
        "the watch's token was stored with another key: give every node that token_key or key file, or replace the watch's token"
    )]
    KeyMissing,
}

impl SourceError {
    pub fn blame(&self) -> Blame {
        match self {
            Self::Lacks(_) | Self::TokenRefused(_) | Self::Client(ClientError::TakesNoToken) => {
                Blame::Watch
            }
            Self::Client(ClientError::Rpc { code, .. }) => match *code {
                codes::INVALID_PARAMS | codes::NOT_FOUND | codes::FORBIDDEN => Blame::Watch,
                codes::UNSUPPORTED | codes::CALLBACK => Blame::Operator,
                _ => Blame::Outage,
            },
            Self::Client(ClientError::WantsSignIn(_) | ClientError::SignedOut) => Blame::SignIn,
            Self::Client(ClientError::SetUp(_) | ClientError::Denied(_)) => Blame::Operator,
            _ => Blame::Outage,
        }
    }

    /// For a request with a person's sign-in, where the watch has no token to replace.
    pub fn of_sign_in(self) -> Self {
        match self {
            Self::TokenRefused(StatusCode::UNAUTHORIZED) => Self::SignInRefused,
            Self::TokenRefused(status) => Self::Lacks(format!(
                "the source answered {status}: the person's sign-in does not allow this"
            )),
            other => other,
        }
    }

    /// For the log, which must not hold what a source says: that may quote an address or a token.
    pub fn brief(&self) -> String {
        match self {
            Self::Client(error) => error.brief(),
            Self::InStream(_) => "the source's stream reports an error".into(),
            Self::ToolFailed(_) => "the source gave an error".into(),
            Self::Lacks(_) => "the source does not offer what the watch asks for".into(),
            Self::TokenRefused(_) | Self::SignInRefused | Self::Doubtful(_) | Self::KeyMissing => {
                self.to_string()
            }
        }
    }

    pub fn has_code(&self, code: i32) -> bool {
        matches!(self, Self::Client(error) if error.has_code(code))
    }

    pub fn is_unreachable(&self) -> bool {
        matches!(self, Self::Client(error) if error.is_unreachable())
    }

    pub fn not_before(&self) -> Option<Timestamp> {
        match self {
            Self::Client(error) => error.not_before(),
            _ => None,
        }
    }

    pub fn failure(&self) -> Failure {
        let is_tool_error = matches!(self, Self::ToolFailed(_) | Self::Doubtful(_));
        Failure { blame: self.blame(), is_tool_error, not_before: self.not_before() }
    }
}

impl From<ClientError> for SourceError {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::TokenRefused(status) => Self::TokenRefused(status),
            error => Self::Client(error),
        }
    }
}

impl From<Fault> for SourceError {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Refused(what) => Self::Lacks(what),
            Fault::Failed(text) => Self::ToolFailed(text),
            Fault::Doubtful(what) => Self::Doubtful(what),
            Fault::Unreadable(why) => ClientError::Unreadable(why).into(),
        }
    }
}
