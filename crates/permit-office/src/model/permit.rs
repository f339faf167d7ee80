//! When there is a permit, and whether the one that someone shows is valid.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Period, Plan, Ruling, Status, Town};

use crate::model::{application::Application, history::Change};

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Validity {
    NotYet,
    SettingUp,
    Valid,
    TakingDown,
    /// One occasion is over, and another is to come.
    Between,
    Over,
    Revoked,
    Withdrawn,
}

impl Validity {
    /// `None` if the application has no permit to speak of.
    pub fn of(
        Application { case, plan, .. }: &Application,
        town: &Town,
        now: Timestamp,
    ) -> Option<Self> {
        let occasion = at_hand(plan, town, now);
        let held = plan.held(occasion, town);
        Some(match case.as_it_stands().status() {
            Status::Revoked => Self::Revoked,
            Status::Withdrawn => Self::Withdrawn,
            Status::Approved if now < plan.span(town).starts_at => Self::NotYet,
            Status::Approved if now < held.starts_at => Self::Between,
            Status::Approved if now < occasion.starts_at => Self::SettingUp,
            Status::Approved if now < occasion.ends_at => Self::Valid,
            Status::Approved if now < held.ends_at => Self::TakingDown,
            Status::Approved => Self::Over,
            _ => return None,
        })
    }
}

/// The occasion that is under way, or else the next, or else the last.
pub fn at_hand(plan: &Plan, town: &Town, now: Timestamp) -> Period {
    let is_over = |occasion| plan.held(occasion, town).ends_at <= now;
    plan.occasions()
        .reduce(|found, next| if is_over(found) { next } else { found })
        .unwrap_or(plan.first())
}

/// Whether any part of an occasion falls on the town's today.
pub fn is_for_today(plan: &Plan, town: &Town, now: Timestamp) -> bool {
    let day = |time| town.local(time).date();
    plan.occasions().any(|it| (day(it.starts_at)..=day(last_minute(it))).contains(&day(now)))
}

/// There is a permit only while the approval stands and its conditions have not been erased.
pub fn is_issued(application: &Application) -> bool {
    application.case.permit().is_some() && !application.is_erased()
}

/// The time of the latest approval, since a case can be reopened and approved again.
pub fn approved_at(newest_first: &[(Timestamp, Change)]) -> Option<Timestamp> {
    let is_approval = |change: &Change| matches!(change, Change::Decided(Ruling::Approved { .. }));
    newest_first.iter().find_map(|(at, change)| is_approval(change).then_some(*at))
}

/// People would read "until Sunday, 00:00" as the whole of Sunday.
pub fn last_minute(period: Period) -> Timestamp {
    period.ends_at - SignedDuration::from_mins(1)
}
