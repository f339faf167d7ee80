//! A change of plan as an application keeps it: while it is open, and then as its latest news.

use permit_rules::{Case, Difference, Plan, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{history::Change, ids::ParcelId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Amendment {
    pub difference: Difference,
    /// `None` once the change has ended.
    pub wanted: Option<Wanted>,
    pub outcome: Option<ChangeState>,
    /// The clerk's, for a change that was denied, or for dates that were cancelled.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wanted {
    pub plan: Plan,
    pub parcel_id: ParcelId,
    /// The parcel's name.
    pub place: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ChangeState {
    NeedsDocuments,
    NeedsPayment,
    UnderReview,
    Made,
    Denied,
    Lapsed,
    Withdrawn,
    DatesCancelled,
}

impl Amendment {
    pub fn asking_for(wanted: Wanted, difference: Difference) -> Self {
        Self { difference, wanted: Some(wanted), outcome: None, reason: None }
    }

    pub fn state(&self, case: &Case) -> ChangeState {
        self.outcome.unwrap_or(match case.status() {
            Status::ChecklistIssued => ChangeState::NeedsDocuments,
            Status::UnderReview => ChangeState::UnderReview,
            _ => ChangeState::NeedsPayment,
        })
    }

    /// What came of a change that `step` has ended. Gives the new plan too, if it was made.
    pub fn ended(mut self, step: &Change, is_approved: bool) -> (Self, Option<Wanted>) {
        let (outcome, reason) = match step {
            _ if is_approved => (ChangeState::Made, None),
            Change::PlanChanged { .. } => (ChangeState::Made, None),
            Change::Decided(ruling) => (ChangeState::Denied, Some(ruling.detail().to_owned())),
            Change::NewPlanWithdrawn => (ChangeState::Withdrawn, None),
            _ => (ChangeState::Lapsed, None),
        };
        let wanted = self.wanted.take().filter(|_| outcome == ChangeState::Made);
        (Self { outcome: Some(outcome), reason, ..self }, wanted)
    }
}
