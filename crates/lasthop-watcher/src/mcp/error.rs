use lasthop_wire::codes;
use reqwest::StatusCode;

/// Shown as a watch's `reason`, so each says what to mend.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("the config no longer has this source")]
    NotConfigured,
    #[error("cannot reach the source: {0}")]
    Unreachable(String),
    #[error("the source answered {0}: check its token in the config")]
    Unauthorized(StatusCode),
    #[error("the source answered {0}")]
    Http(StatusCode),
    #[error("the source's answer cannot be read: {0}")]
    Unreadable(String),
    #[error("the source said: {message:.500} ({code})")]
    Rpc { code: i32, message: String },
    #[error("the source has no such event; it offers [{offered:.500}]")]
    NoSuchEvent { offered: String },
    #[error("the source offers this event neither by webhook nor by poll")]
    NoUsableMode,
}

impl SourceError {
    /// Whether it is the event or its arguments that the source will not have.
    pub fn refuses_the_topic(&self) -> bool {
        matches!(
            self,
            Self::NoSuchEvent { .. }
                | Self::NoUsableMode
                | Self::Rpc {
                    code: codes::INVALID_PARAMS | codes::NOT_FOUND | codes::FORBIDDEN,
                    ..
                }
        )
    }
}

impl From<reqwest::Error> for SourceError {
    fn from(error: reqwest::Error) -> Self {
        // The URL may hold a secret.
        Self::Unreachable(anyhow::Error::new(error.without_url()).root_cause().to_string())
    }
}
