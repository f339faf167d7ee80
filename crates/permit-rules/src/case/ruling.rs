use jiff::Timestamp;
use lasthop_wording::Language;
use serde::{Deserialize, Serialize};

use crate::{case::Decision, documents::DocumentKind, town::Town, words::Phrase};

/// The messages that are the reasons of the denials which no clerk has written.
pub(super) const UNANSWERED: &str = "denial.unanswered";
pub(super) const STILL_CLOSED: &str = "denial.still-closed";

/// A clerk's decision, with its reasons and the deadline that it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Ruling {
    Approved { detail: String },
    Denied { detail: String, appeal_by: Timestamp, appeal: String },
    MoreInfo { detail: String, needs: Vec<DocumentKind>, respond_by: Timestamp },
}

impl Ruling {
    /// Documents are of no use once the event has begun.
    pub fn due_before(mut self, starts_at: Timestamp) -> Self {
        if let Self::MoreInfo { respond_by, .. } = &mut self {
            *respond_by = starts_at.min(*respond_by);
        }
        self
    }

    pub(crate) fn denial(detail: String, town: &Town, now: Timestamp) -> Self {
        let appeal_by = town.deadline(now, town.days_to_appeal);
        Self::Denied { detail, appeal_by, appeal: town.appeal.of(town.language()).to_owned() }
    }

    pub(super) fn automatic(message: &'static str, town: &Town, now: Timestamp) -> Self {
        Self::denial(phrase!(message).for_a_person(town.language()), town, now)
    }

    /// A clerk's words stay as they are. The office's own are put into the reader's language.
    pub fn translate_detail(detail: &str, town: &Town, language: Language) -> String {
        let own = [UNANSWERED, STILL_CLOSED].map(|message| phrase!(message));
        let is_it =
            |own: &&Phrase| town.wording.languages().any(|it| own.for_a_person(it) == detail);
        own.iter().find(is_it).map_or_else(|| detail.to_owned(), |own| own.for_a_person(language))
    }

    /// The clerk's words may be about a person.
    pub fn erase_words(&mut self) {
        let (Self::Approved { detail }
        | Self::Denied { detail, .. }
        | Self::MoreInfo { detail, .. }) = self;
        detail.clear();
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

    /// How to appeal, in the town's words on the day of the denial.
    pub fn appeal(&self) -> Option<&str> {
        match self {
            Self::Denied { appeal, .. } if !appeal.is_empty() => Some(appeal),
            _ => None,
        }
    }

    pub fn respond_by(&self) -> Option<Timestamp> {
        if let Self::MoreInfo { respond_by, .. } = self { Some(*respond_by) } else { None }
    }
}
