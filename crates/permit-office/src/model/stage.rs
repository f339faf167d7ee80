//! The stages by which the desk sorts and filters applications.

use lasthop_db::Column;
use permit_rules::{Case, Decision, Status};
use serde::{Deserialize, Serialize};

/// Where an application stands, as pages say it: its status, with a clerk's request told apart
/// from the first checklist.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Column,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
pub enum Stage {
    UnderReview,
    MoreInfo,
    ChecklistIssued,
    FeesAssessed,
    AwaitingPayment,
    Approved,
    Denied,
    Withdrawn,
    Expired,
    Revoked,
}

/// Who must act next. The queue is in this order.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    Clerk,
    Citizen,
    Nobody,
}

impl Stage {
    pub fn of(case: &Case) -> Self {
        match case.status() {
            Status::ChecklistIssued if case.decision() == Decision::MoreInfo => Self::MoreInfo,
            Status::ChecklistIssued => Self::ChecklistIssued,
            Status::FeesAssessed => Self::FeesAssessed,
            Status::AwaitingPayment => Self::AwaitingPayment,
            Status::UnderReview => Self::UnderReview,
            Status::Approved => Self::Approved,
            Status::Denied => Self::Denied,
            Status::Withdrawn => Self::Withdrawn,
            Status::Expired => Self::Expired,
            Status::Revoked => Self::Revoked,
        }
    }

    pub fn turn(self) -> Turn {
        match self {
            Self::UnderReview => Turn::Clerk,
            Self::MoreInfo | Self::ChecklistIssued | Self::FeesAssessed | Self::AwaitingPayment => {
                Turn::Citizen
            }
            Self::Approved | Self::Denied | Self::Withdrawn | Self::Expired | Self::Revoked => {
                Turn::Nobody
            }
        }
    }
}
