//! When there is a permit, and whether the one that someone shows is valid.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Period, Ruling, Status, Town};

use crate::model::{application::Application, history::Change};

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Validity {
    NotYet,
    SettingUp,
    Valid,
    TakingDown,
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
        let held = plan.held(town);
        Some(match case.status() {
            Status::Revoked => Self::Revoked,
            Status::Withdrawn => Self::Withdrawn,
            Status::Approved if now < held.starts_at => Self::NotYet,
            Status::Approved if now < plan.starts_at => Self::SettingUp,
            Status::Approved if now < plan.ends_at => Self::Valid,
            Status::Approved if now < held.ends_at => Self::TakingDown,
            Status::Approved => Self::Over,
            _ => return None,
        })
    }
}

/// There is a permit only while the approval stands and its conditions have not been erased.
pub fn is_issued(application: &Application) -> bool {
    application.case.status() == Status::Approved && !application.is_erased()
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
