//! What a fee is counted by, and how many of that a plan has.

use jiff::{SignedDuration, civil::Date};
use serde::Deserialize;

use crate::{event::Plan, town::Town};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Unit {
    #[default]
    Application,
    Occasion,
    /// On each occasion.
    Attendee,
    /// Each hour that is begun.
    Hour,
    Day,
    /// Each day of setting up or of taking down.
    SetupDay,
    /// Each month that is begun, counted from the first day.
    Month,
    M2,
    M2Day,
    M2Month,
}

/// Some of a unit, which are priced as on that date.
pub(super) struct Portion {
    pub date: Date,
    pub count: u32,
    /// Of the use on that day, where the unit is a day of the event.
    pub length: SignedDuration,
}

impl Unit {
    pub fn is_by_area(self) -> bool {
        matches!(self, Self::M2 | Self::M2Day | Self::M2Month)
    }

    pub fn is_by_day(self) -> bool {
        matches!(self, Self::Day | Self::M2Day)
    }

    /// Whether it costs the same however long and often the place is used.
    pub fn is_once(self) -> bool {
        matches!(self, Self::Application | Self::M2)
    }

    pub fn portions(self, plan: &Plan, town: &Town) -> Vec<Portion> {
        let on = |date, count| Portion { date, count, length: SignedDuration::MAX };
        let (occasions, first) = (plan.occasions(), plan.first().day(town));
        match self {
            Self::Application | Self::M2 => vec![on(first, 1)],
            Self::Occasion => occasions.map(|it| on(it.day(town), 1)).collect(),
            Self::Attendee => occasions.map(|it| on(it.day(town), plan.attendees)).collect(),
            Self::Hour => occasions.map(|it| on(it.day(town), it.hours_begun())).collect(),
            Self::SetupDay => plan.working_days(town).map(|date| on(date, 1)).collect(),
            Self::Day | Self::M2Day => {
                let days = plan.days(town).into_iter();
                days.map(|(date, length)| Portion { date, count: 1, length }).collect()
            }
            Self::Month | Self::M2Month => {
                let mut days = plan.days(town);
                days.dedup_by_key(|(date, _)| whole_months(first, *date));
                days.into_iter().map(|(date, _)| on(date, 1)).collect()
            }
        }
    }
}

/// From 15 January, the second month begins on 15 February.
fn whole_months(from: Date, until: Date) -> i32 {
    let month = |date: Date| i32::from(date.year()) * 12 + i32::from(date.month());
    month(until) - month(from) - i32::from(until.day() < from.day())
}
