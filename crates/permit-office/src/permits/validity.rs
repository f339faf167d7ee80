//! Whether the permit that someone holds up is good.

use jiff::Timestamp;
use lasthop_db::{Result, sql};
use permit_rules::{Status, Town};

use crate::{Office, applications::Application};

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
    fn of(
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

impl Office {
    pub(crate) async fn check_permit(&self, code: &str) -> Result<Option<(Application, Validity)>> {
        let query = sql("SELECT * FROM applications WHERE code = $1").bind(code);
        let found = query.optional(&self.database, Application::read).await?;
        Ok(found.and_then(|application| {
            let validity = Validity::of(&application, &self.catalogue.town, self.clock.now())?;
            Some((application, validity))
        }))
    }
}
