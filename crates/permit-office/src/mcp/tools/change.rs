//! The tool that changes an application's or a permit's plan.

use permit_rules::Revision;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tool::{Call, Effect, Stop, Tool};
use crate::model::{
    proposal::{ChangeRequest, Shown},
    report::Report,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangeApplication {
    /// Give it if you have it, so that no other application can be meant.
    application_id: Option<String>,
    /// Such as 2027-06-12 14:00, in the town's time.
    starts_at: Option<String>,
    ends_at: Option<String>,
    /// For a series: the date that moves to those times, by default the nearest. "all" gives every date
    /// those hours and that day of the week. The place, area and attendance are always for every date.
    occasion: Option<String>,
    /// Dates of the series to give up.
    leave_out: Option<Vec<String>>,
    /// Another place, from search_location.
    parcel_id: Option<String>,
    attendees: Option<i64>,
    area_m2: Option<f64>,
    /// Only says what would change, and what it would cost.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    /// True also while the change awaits a clerk.
    changed: bool,
    /// The bill's total after the change.
    quote_minor: i64,
    /// By how much the total rises. It is negative if money comes back.
    difference_minor: i64,
    /// Only for a dry run: what would change, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    would_change: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<&'static str>,
    #[serde(flatten)]
    report: Report,
}

impl Tool for ChangeApplication {
    const NAME: &str = "change_application";
    const DESCRIPTION: &str = "Change the times, place, area or attendance of an application or a permit, or move or \
        give up one date of a series. Give only what changes. The reference and the documents stay, and only the \
        difference is charged or refunded. A change to an approved permit goes to a clerk, and the old permit stands \
        until it is approved and paid: asking for the old plan again takes it back.";
    const EFFECT: Effect = Effect::Binds;
    type Output = Changed;

    async fn call(self, call: Call<'_>) -> Result<Changed, Stop> {
        let Self { starts_at, ends_at, occasion, attendees, area_m2, dry_run, .. } = self;
        let (handles, mut application) =
            (call.handles, call.application(self.application_id).await?);
        let leave_out = self.leave_out.unwrap_or_default();
        let revision = Revision { starts_at, ends_at, occasion, leave_out, attendees, area_m2 };
        let request = ChangeRequest { revision, parcel_id: self.parcel_id.map(Into::into) };
        let before = application.case.as_it_stands().quote().total();

        let mut proposal = None;
        if dry_run {
            proposal = handles.changes.preview(&call.citizen, &application, &request).await?;
        } else {
            application = handles
                .changes
                .request(&call.citizen, &application.id, &request, Shown::default())
                .await?;
        }
        let after = proposal.as_ref().map_or(&application.case, |it| &it.case).quote().total();
        if dry_run && !application.case.is_changing() {
            application.amendment = None;
        }
        let town = &handles.cases.catalogue.town;
        Ok(Changed {
            changed: !dry_run,
            quote_minor: after.0,
            difference_minor: after.0 - before.0,
            would_change: proposal.map(|it| it.difference.worded(town, call.language).join("; ")),
            next: dry_run
                .then_some("Tell the citizen. If they want it, call again without dry_run."),
            report: handles.cases.report_in(&application, call.language),
        })
    }

    fn refused(_: &[String]) -> Value {
        json!({"changed": false, "next": super::next::AFTER_A_REFUSAL})
    }
}
