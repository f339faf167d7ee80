//! Where a notice stands that is planned for later, or that asks a question.

use jiff::Timestamp;
use lasthop_db::{Column, FromRow};
use serde::Serialize;

use super::question::Question;

#[derive(Clone, Copy, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum StoredStage {
    Planned,
    Cancelled,
    Expired,
    /// The task that asked has been given the answer.
    Passed,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Planned,
    Open,
    Answered,
    Expired,
    Cancelled,
}

/// From a row of `notices`, with the `reading` of its watch while that goes on.
#[derive(FromRow)]
pub struct Course {
    #[row(rename = "stage")]
    stored: Option<StoredStage>,
    pub answer: Option<String>,
    pub answered_at: Option<Timestamp>,
    reading: Option<String>,
}

impl Course {
    /// `None` for a notice that is under way and asks nothing.
    pub fn stage(&self, question: Option<&Question>, now: Timestamp) -> Option<Stage> {
        let is_over = |it: &Question| {
            it.expires_at.is_some_and(|time| time <= now)
                || it.task.as_ref().is_some_and(|task| Some(&task.reading) != self.reading.as_ref())
        };
        match self.stored {
            _ if self.answer.is_some() => Some(Stage::Answered),
            Some(StoredStage::Planned) => Some(Stage::Planned),
            Some(StoredStage::Cancelled) => Some(Stage::Cancelled),
            Some(StoredStage::Expired | StoredStage::Passed) => Some(Stage::Expired),
            None => question.map(|it| if is_over(it) { Stage::Expired } else { Stage::Open }),
        }
    }
}
