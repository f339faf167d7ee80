use serde::{Deserialize, Serialize};

use crate::words::Phrase;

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
    pub(crate) fn explained(self) -> Phrase {
        match self {
            Self::ChecklistIssued => phrase!("standing.documents"),
            Self::FeesAssessed => phrase!("standing.consent"),
            Self::AwaitingPayment => phrase!("standing.payment"),
            Self::UnderReview => phrase!("standing.decision"),
            Self::Approved => phrase!("standing.approved"),
            Self::Denied => phrase!("standing.denied"),
            Self::Withdrawn => phrase!("standing.withdrawn"),
            Self::Expired => phrase!("standing.expired"),
            Self::Revoked => phrase!("standing.revoked"),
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
