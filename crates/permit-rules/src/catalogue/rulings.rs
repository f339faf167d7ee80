//! Checks a clerk's decision against the catalogue.

use jiff::{Timestamp, ToSpan, civil::Date};

use super::Catalogue;
use crate::{
    case::{Decision, Ruling},
    documents::{DocumentKind, distinct},
    refusal::Refusal,
};

const LONGEST_DETAIL: usize = 20_000;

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
                Self::MoreInfo { detail, needs: distinct(needs), respond_by }
            }
            _ => Self::denial(detail, town, now),
        })
    }
}
