use jiff::Timestamp;
use lasthop_net::TokenError;
use lasthop_wire::codes;
use reqwest::StatusCode;

/// Shown as a watch's `reason`, so each says what to mend.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SourceError {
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
    /// The source speaks another era than we thought, or has forgotten our session.
    #[error(transparent)]
    Misunderstood(Box<Self>),
    /// The source goes on trying, whatever the error's code.
    #[error("the source's stream reports an error: {0}")]
    InStream(String),
    #[error("the tool gave an error: {0:.500}")]
    ToolFailed(String),
    /// An outage, so that the operator has time to find the key before anyone is alarmed.
    #[error(
        "the watch's token was stored with another key: give every node that token_key or key file, or replace the watch's token"
    )]
    KeyMissing,

    /// Something is wrong with the config, or with how the source answers to it.
    #[error("{0}")]
    SetUp(String),
    #[error("the source is a command, which takes no token")]
    TakesNoToken,
    #[error("the source answered {0}: replace the watch's token")]
    TokenRefused(StatusCode),
    /// The source does not have what the watch asks for.
    #[error("{0:.2000}")]
    Lacks(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// The source will not have what it asks for, or its token.
    Watch,
    Operator,
    /// It may pass by itself.
    Outage,
}

impl SourceError {
    pub fn blame(&self) -> Blame {
        match self {
            Self::Lacks(_) | Self::TokenRefused(_) | Self::TakesNoToken => Blame::Watch,
            Self::Rpc { code, .. } => match *code {
                codes::INVALID_PARAMS | codes::NOT_FOUND | codes::FORBIDDEN => Blame::Watch,
                codes::UNSUPPORTED | codes::CALLBACK => Blame::Operator,
                _ => Blame::Outage,
            },
            Self::SetUp(_) => Blame::Operator,
            _ => Blame::Outage,
        }
    }

    /// For the log, which must not hold what a source says: that may quote an address or a token.
    pub fn brief(&self) -> String {
        match self {
            Self::Rpc { code, .. } => format!("the source answered with the error {code}"),
            Self::Misunderstood(cause) => cause.brief(),
            Self::Unreadable(_) => "the source's answer cannot be read".into(),
            Self::InStream(_) => "the source's stream reports an error".into(),
            Self::ToolFailed(_) => "the tool gave an error".into(),
            Self::Lacks(_) => "the source does not offer what the watch asks for".into(),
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

    pub fn not_before(&self) -> Option<Timestamp> {
        match self {
            Self::Http { not_before, .. } => *not_before,
            _ => None,
        }
    }
}

impl From<reqwest::Error> for SourceError {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() {
            return Self::Silent;
        }
        // The URL may hold a secret.
        Self::Unreachable(anyhow::Error::new(error.without_url()).root_cause().to_string())
    }
}

impl From<TokenError> for SourceError {
    fn from(error: TokenError) -> Self {
        match error {
            TokenError::Refused { .. } => Self::SetUp(error.to_string()),
            _ => Self::Unreachable(error.to_string()),
        }
    }
}
