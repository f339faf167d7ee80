//! Whether the citizen knows of the latest decision.

use lasthop_db::Column;
use lasthop_wire::handoff::NoticeState;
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
pub enum NoticeStatus {
    /// No watcher has reported on it, as when the citizen never signed up.
    Nobody,
    Unreachable,
    Sent,
    Posted,
    Seen,
}

impl NoticeStatus {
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

    /// `best` is the furthest state that any watcher has reported.
    pub fn of(best: Option<NoticeState>, is_posted: bool) -> Self {
        match best {
            Some(NoticeState::Seen) => Self::Seen,
            _ if is_posted => Self::Posted,
            Some(NoticeState::Sent) => Self::Sent,
            Some(NoticeState::Unreachable) => Self::Unreachable,
            None => Self::Nobody,
        }
    }

    pub fn is_unseen(self) -> bool {
        Self::UNSEEN.contains(&self)
    }
}
