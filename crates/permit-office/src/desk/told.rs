use lasthop_db::{Reader, Result};
use lasthop_wire::handoff::NoticeState;
use serde::{Deserialize, Serialize};

use super::{Stage, letters, stage::Turn};
use crate::{applications::Application, receipts};

/// How far word of a decision has got.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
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

    /// Whether a decision stands that the citizen should know of. Fees that a clerk has raised or
    /// asked for again count, since the application lapses unless they are paid. So does a reopening.
    pub fn matters_to(application: &Application) -> bool {
        let is_decided = match Stage::of(&application.case) {
            Stage::MoreInfo | Stage::Approved | Stage::Denied | Stage::Revoked => true,
            Stage::FeesAssessed => application.case.bill_version() > 1,
            stage => stage.turn() != Turn::Nobody && application.case.is_just_reopened(),
        };
        is_decided && !application.is_erased()
    }

    pub async fn of(reader: &Reader, application: &Application) -> Result<Option<Self>> {
        if !Self::matters_to(application) {
            return Ok(None);
        }
        Ok(Some(match receipts::standing(reader, application).await? {
            Some(NoticeState::Seen) => Self::Seen,
            _ if letters::is_posted(reader, application).await? => Self::Posted,
            Some(NoticeState::Sent) => Self::Sent,
            Some(NoticeState::Unreachable) => Self::Unreachable,
            None => Self::Nobody,
        }))
    }

    pub fn is_unseen(self) -> bool {
        Self::UNSEEN.contains(&self)
    }
}
