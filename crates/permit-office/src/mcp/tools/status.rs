//! Where an application stands, now or when it changes.

use lasthop_wording::Language;
use permit_rules::{phrase, refusal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tool::{Call, Effect, Stop, Tool};
use crate::{
    cases::Cases,
    feed::Tickets,
    model::{application::Application, report::Report},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckStatus {
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ApplicationStatus {
    #[serde(flatten)]
    report: Report,
    /// Where the citizen can sign up to be told of the decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    notify_url: Option<String>,
}

impl ApplicationStatus {
    pub fn of(
        cases: &Cases,
        tickets: &Tickets,
        application: &Application,
        language: Language,
    ) -> Self {
        Self {
            report: cases.report_in(application, language),
            notify_url: tickets.notify_url(application),
        }
    }
}

impl Tool for CheckStatus {
    const NAME: &str = "check_status";
    const DESCRIPTION: &str = "See where an application stands, what is still due, and the decision with its reasons once there is one. \
        Use it to resume in a later conversation. On MORE_INFO, call submit_documents with what `needs` names; \
        if it names nothing, file the citizen's answer under the kind of document that `detail` is about.";
    const EFFECT: Effect = Effect::Reads;
    type Output = ApplicationStatus;

    async fn call(self, call: Call<'_>) -> Result<ApplicationStatus, Stop> {
        let application = call.application(self.application_id).await?;
        Ok(ApplicationStatus::of(
            &call.handles.cases,
            &call.handles.tickets,
            &application,
            call.language,
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NotifyMe {
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Invitation {
    notify_url: String,
    /// Whether the host has shown it to the citizen, who agreed to open it.
    opened: bool,
    message: &'static str,
    next: &'static str,
}

impl Tool for NotifyMe {
    const NAME: &str = "notify_me";
    const DESCRIPTION: &str = "Use it when the citizen wants to be told of the decision. It gives the page on which \
        they sign up for an email or a notification themselves. Never ask for their address.";
    const EFFECT: Effect = Effect::Reads;
    type Output = Invitation;

    async fn call(self, call: Call<'_>) -> Result<Invitation, Stop> {
        let application = call.application(self.application_id).await?;
        let notify_url = call
            .handles
            .tickets
            .notify_url(&application)
            .ok_or_else(|| refusal!("refusal.no-notifications"))?;
        let question = call.say(phrase!("consent.sign-up", reference = &application.reference));
        let opened = call.host.open(&notify_url, &question).await?;
        let message = if opened {
            "The citizen has opened notify_url. They are signed up once they have finished there."
        } else {
            "Give the citizen notify_url. They are not signed up until they have finished there."
        };
        Ok(Invitation { notify_url, opened, message, next: message })
    }
}
