//! What an approval produces: the permit as a PDF, and the answer to whoever checks it.
//!
//! Nothing is stored. `content` words the permit, `layout` places it on pages with the help of
//! `lettering` and `qr`, and `pdf` writes those out.

mod content;
mod layout;
mod lettering;
mod pdf;
mod qr;
mod validity;

use anyhow::{Context, Result};
use content::Content;
use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, sql};
use permit_rules::{Period, Ruling, Status};
pub use validity::Validity;

use crate::{Office, applications::Application, history::Change};

impl Office {
    /// There is one only while the approval stands and its conditions have not been erased.
    pub(crate) async fn permit(&self, application: &Application) -> Result<Option<Vec<u8>>> {
        if application.case.status() != Status::Approved || application.is_erased() {
            return Ok(None);
        }
        let approved_at = approved_at(&self.database, application).await?;
        let content = Content::of(self, application, approved_at);
        let render = move || pdf::write(&content, &layout::arrange(&content)?);
        tokio::task::spawn_blocking(render).await?.map(Some)
    }
}

/// People would read "until Sunday, 00:00" as the whole of Sunday.
pub fn last_minute(period: Period) -> Timestamp {
    period.ends_at - SignedDuration::from_mins(1)
}

/// The latest approval, since a case can be reopened and approved again.
async fn approved_at(reader: &Reader, application: &Application) -> Result<Timestamp> {
    let history =
        sql("SELECT at, change FROM history WHERE application_id = $1 AND revision <= $2 ORDER BY revision DESC")
            .bind(&application.id)
            .bind(application.revision)
            .all(reader, |row| Ok((row.get("at")?, row.json("change")?)))
            .await?;
    let is_approval = |change| matches!(change, Change::Decided(Ruling::Approved { .. }));
    let latest = history.into_iter().find_map(|(at, change)| is_approval(change).then_some(at));
    latest.with_context(|| format!("{} has no approval in its history", application.reference))
}
