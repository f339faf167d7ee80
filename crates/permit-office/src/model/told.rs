//! Whether the citizen knows of the latest decision.

use lasthop_db::Column;
use serde::{Deserialize, Serialize};

use crate::model::{
    application::Application,
    stage::{Stage, Turn},
};

/// How far the news of a decision has got.
#[derive(
    Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Column, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Told {
    /// No watcher has reported on it, as when the citizen never signed up.
    Nobody,
    Unreachable,
    Sent,
    Posted,
    Seen,
}

impl Told {
    pub const UNSEEN: [Self; 3] = [Self::Unreachable, Self::Nobody, Self::Sent];

    /// Whether there is a decision that the citizen should know of. Fees that a clerk has raised or
    /// asked for again count, since the application lapses unless they are paid. So does a reopening.
    pub fn matters_to(application: &Application) -> bool {
        let is_decided = match Stage::of(&application.case) {
            Stage::MoreInfo | Stage::Approved | Stage::Denied | Stage::Revoked => true,
            Stage::FeesAssessed => application.case.bill_version() > 1,
            stage => stage.turn() != Turn::Nobody && application.case.is_just_reopened(),
        };
        is_decided && !application.is_erased()
    }

    pub fn is_unseen(self) -> bool {
        Self::UNSEEN.contains(&self)
    }
}
