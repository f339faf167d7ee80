use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Catalogue, Decision, DocumentKind, Refusal};

const LONGEST_DETAIL: usize = 20_000;

/// A clerk's decision, with its reasons and the deadline that it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Ruling {
    Approved { detail: String },
    Denied { detail: String, appeal_by: Timestamp },
    MoreInfo { detail: String, needs: Vec<DocumentKind>, respond_by: Timestamp },
}

impl Ruling {
    pub fn new(
        decision: Decision,
        detail: &str,
        needs: Vec<DocumentKind>,
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<Self, Refusal> {
        let (town, detail) = (&catalogue.town, detail.trim().to_owned());
        catalogue.check_kinds(&needs)?;
        if detail.chars().count() > LONGEST_DETAIL {
            return Err(Refusal::because(format!(
                "The detail may have at most {LONGEST_DETAIL} characters."
            )));
        }
        match decision {
            Decision::Pending => {
                Err(Refusal::because("The decision must be APPROVED, DENIED or MORE_INFO."))
            }
            Decision::Approved | Decision::Denied if !needs.is_empty() => {
                Err(Refusal::because("Only MORE_INFO can ask for documents."))
            }
            Decision::Denied | Decision::MoreInfo if detail.is_empty() => Err(Refusal::because(
                "Give the reason as the detail: the citizen must be told why.",
            )),
            Decision::Approved => Ok(Self::Approved { detail }),
            Decision::Denied => {
                Ok(Self::Denied { detail, appeal_by: town.deadline(now, town.days_to_appeal) })
            }
            Decision::MoreInfo => {
                let (needs, respond_by) =
                    (crate::case::distinct(&needs), town.deadline(now, town.days_to_respond));
                Ok(Self::MoreInfo { detail, needs, respond_by })
            }
        }
    }

    pub fn decision(&self) -> Decision {
        match self {
            Self::Approved { .. } => Decision::Approved,
            Self::Denied { .. } => Decision::Denied,
            Self::MoreInfo { .. } => Decision::MoreInfo,
        }
    }

    pub fn detail(&self) -> &str {
        let (Self::Approved { detail }
        | Self::Denied { detail, .. }
        | Self::MoreInfo { detail, .. }) = self;
        detail
    }

    pub fn appeal_by(&self) -> Option<Timestamp> {
        if let Self::Denied { appeal_by, .. } = self { Some(*appeal_by) } else { None }
    }

    pub fn respond_by(&self) -> Option<Timestamp> {
        if let Self::MoreInfo { respond_by, .. } = self { Some(*respond_by) } else { None }
    }
}
