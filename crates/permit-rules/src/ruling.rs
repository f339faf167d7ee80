use jiff::{Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{Catalogue, Decision, DocumentKind, Refusal, Town};

const LONGEST_DETAIL: usize = 20_000;
const LONGEST_REASON: usize = 2000;

/// A clerk's decision, with its reasons and the deadline that it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Ruling {
    Approved { detail: String },
    Denied { detail: String, appeal_by: Timestamp, appeal: String },
    MoreInfo { detail: String, needs: Vec<DocumentKind>, respond_by: Timestamp },
}

impl Ruling {
    /// `respond_by` is a day of the clerk's choice, in place of the town's usual time.
    pub fn new(
        decision: Decision,
        detail: &str,
        (needs, respond_by): (&[DocumentKind], Option<Date>),
        catalogue: &Catalogue,
        now: Timestamp,
    ) -> Result<Self, Refusal> {
        let (town, detail) = (&catalogue.town, detail.trim().to_owned());
        let (today, asks) = (town.local(now).date(), decision == Decision::MoreInfo);
        let faults = [
            (
                decision == Decision::Pending,
                "The decision must be APPROVED, DENIED or MORE_INFO.".to_owned(),
            ),
            (
                !asks && (!needs.is_empty() || respond_by.is_some()),
                "Only MORE_INFO can ask for documents.".into(),
            ),
            (
                (asks || decision == Decision::Denied) && detail.is_empty(),
                "Give the reason as the detail: the citizen must be told why.".into(),
            ),
            (
                detail.chars().count() > LONGEST_DETAIL,
                format!("The detail may have at most {LONGEST_DETAIL} characters."),
            ),
            (
                respond_by.is_some_and(|day| day <= today || day > today + 1.year()),
                "The day to respond by must be after today, and within a year.".into(),
            ),
        ];
        let faults = faults.into_iter().filter_map(|(holds, reason)| holds.then_some(reason));
        Refusal::both(catalogue.check_kinds(needs), Refusal::if_any(faults))?;
        Ok(match decision {
            Decision::Approved => Self::Approved { detail },
            Decision::MoreInfo => {
                let usual = town.deadline(now, town.days_to_respond);
                let respond_by = respond_by.map_or(usual, |day| town.last_second_of(day));
                Self::MoreInfo { detail, needs: crate::case::distinct(needs), respond_by }
            }
            _ => Self::denial(detail, town, now),
        })
    }

    /// Documents are of no use once the event has begun.
    pub fn due_before(mut self, starts_at: Timestamp) -> Self {
        if let Self::MoreInfo { respond_by, .. } = &mut self {
            *respond_by = starts_at.min(*respond_by);
        }
        self
    }

    pub(crate) fn denial(detail: String, town: &Town, now: Timestamp) -> Self {
        let appeal_by = town.deadline(now, town.days_to_appeal);
        Self::Denied { detail, appeal_by, appeal: town.appeal.trim().to_owned() }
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

    /// How to appeal, as the town put it on that day.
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

/// A clerk's reason for a step that is not a decision.
pub fn read_reason(typed: &str) -> Result<String, Refusal> {
    let is_fit = (1..=LONGEST_REASON).contains(&typed.trim().chars().count());
    is_fit.then(|| typed.trim().to_owned()).ok_or_else(|| {
        Refusal::because(format!("Give the reason, in at most {LONGEST_REASON} characters."))
    })
}
