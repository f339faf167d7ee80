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
            (decision == Decision::Pending, phrase!("refusal.no-such-decision")),
            (!asks && (!needs.is_empty() || respond_by.is_some()), phrase!("refusal.cannot-ask")),
            (
                (asks || decision == Decision::Denied) && detail.is_empty(),
                phrase!("refusal.needs-detail"),
            ),
            (
                detail.chars().count() > LONGEST_DETAIL,
                phrase!("refusal.detail-too-long", most = LONGEST_DETAIL),
            ),
            (
                respond_by.is_some_and(|day| day <= today || day > today + 1.year()),
                phrase!("refusal.respond-by"),
            ),
        ];

        Refusal::both(catalogue.check_kinds(needs), Refusal::for_each(faults))?;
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
