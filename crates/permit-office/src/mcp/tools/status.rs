use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Effect, Stop, Tool};
use crate::decisions::Report;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckStatus {
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

impl Tool for CheckStatus {
    const NAME: &str = "check_status";
    const DESCRIPTION: &str = "See where an application stands, and the decision with its reasons once there is one. \
        Use it to resume in a later conversation. On MORE_INFO, call submit_documents with what `needs` names; \
        if it names nothing, file the citizen's answer under the kind of document that `detail` is about.";
    const EFFECT: Effect = Effect::Reads;
    type Output = Report;

    async fn call(self, call: Call<'_>) -> Result<Report, Stop> {
        Ok(call.office.report(&call.application(self.application_id).await?))
    }
}
