use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantNames,
)]
pub enum Status {
    ChecklistIssued,
    FeesAssessed,
    AwaitingPayment,
    UnderReview,
    Approved,
    Denied,
    Withdrawn,
    Expired,
    Revoked,
}

impl Status {
    pub fn is_finished(self) -> bool {
        !matches!(
            self,
            Self::ChecklistIssued | Self::FeesAssessed | Self::AwaitingPayment | Self::UnderReview
        )
    }

    /// Whether nobody else may have the place at its hours.
    pub fn holds_the_place(self) -> bool {
        !self.is_finished() || self == Self::Approved
    }

    /// Where the application stands and what comes next, to end a sentence with.
    pub(crate) fn explained(self) -> &'static str {
        match self {
            Self::ChecklistIssued => "it is waiting for documents, so file those first",
            Self::FeesAssessed => {
                "its documents are complete, and the next step is to agree to the fees"
            }
            Self::AwaitingPayment => "its fees are agreed, and the next step is to pay them",
            Self::UnderReview => "it is paid for and waiting for a clerk's decision",
            Self::Approved => "it has been approved",
            Self::Denied => "it has been denied",
            Self::Withdrawn => "it has been withdrawn",
            Self::Expired => "it has expired",
            Self::Revoked => "its permit has been revoked",
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantNames,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Decision {
    Pending,
    Approved,
    Denied,
    MoreInfo,
}
