//! The citizen's applications: which there are, and giving one up.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value, json};

use super::{
    tool::{Call, Effect, Stop, Tool},
    values::euros,
};
use crate::{
    intake::Order,
    model::{application::Application, report::Report},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListApplications {
    /// From `next_page`.
    page: Option<NonZeroU32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Applications {
    applications: Vec<Report>,
    /// Given if there are more.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_page: Option<u32>,
}

impl Tool for ListApplications {
    const NAME: &str = "list_applications";
    const DESCRIPTION: &str = "List the citizen's applications, 20 a page: unfinished ones, then permits to come, each by \
        date, and then the rest. Next: check_status with an application_id.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str = "Call check_status with an application_id to resume one, or list_permit_types to begin another.";
    type Output = Applications;

    async fn call(
        self,
        Call { handles, citizen, language, .. }: Call<'_>,
    ) -> Result<Applications, Stop> {
        let (page, order) = (self.page.unwrap_or(NonZeroU32::MIN), Order::UnfinishedFirst);
        let (listed, next_page) = handles.applications.page(&citizen, order, page).await?;
        let brief =
            |one| Report { occasions: Vec::new(), ..handles.cases.report_in(one, language) };
        Ok(Applications { applications: listed.iter().map(brief).collect(), next_page })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WithdrawApplication {
    /// Give it if you have it, so that no other application can be meant.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Withdrawal {
    withdrawn: bool,
    reference: String,
    status: String,
    /// What goes back to the citizen because of this call.
    refund_minor: i64,
    currency: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund_eur: Option<Number>,
}

impl Tool for WithdrawApplication {
    const NAME: &str = "withdraw_application";
    const DESCRIPTION: &str = "Withdraw an application, or give back a permit that has not begun. It cannot be undone \
        and not every fee comes back, so first tell the citizen the refund_terms of get_fee_schedule.";
    const EFFECT: Effect = Effect::Binds;
    type Output = Withdrawal;

    async fn call(self, call: Call<'_>) -> Result<Withdrawal, Stop> {
        let is_named = self.application_id.as_ref().is_some_and(|id| !id.is_empty());
        let application = call.application(self.application_id).await?;
        let (Application { reference, case, .. }, refund) =
            call.handles.applications.withdraw_once(&call.citizen, application, is_named).await?;
        Ok(Withdrawal {
            withdrawn: true,
            reference,
            status: case.status().to_string(),
            refund_minor: refund.0,
            currency: case.currency().code(),
            refund_eur: euros(refund, case.currency()),
        })
    }

    fn refused(_: &[String]) -> Value {
        json!({"withdrawn": false})
    }
}
