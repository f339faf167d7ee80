//! All that is stored about one citizen, as one JSON document with their files in it.

use std::{collections::VecDeque, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use lasthop_db::{Database, Result};
use serde_json::{Value, json};

use super::handle::Citizens;
use crate::{
    desk,
    model::{
        ids::ApplicationId,
        payment::Provider,
        principal::{Citizen, Principal},
    },
    store::{citizens, documents, drafts, interviews, languages},
};

/// It holds one file in memory at a time.
pub struct CitizenExport {
    database: Arc<Database>,
    opening: Option<String>,
    /// Each is an application, and the revision at which the file came.
    files: VecDeque<(ApplicationId, i64)>,
    separator: &'static str,
    has_ended: bool,
}

impl Citizens {
    pub async fn export(&self, citizen: &Citizen) -> Result<CitizenExport> {
        let (database, subject) = (&self.database, citizen.principal().to_string());
        let (mut applications, mut files) = (Vec::new(), VecDeque::new());
        for application in self.applications(citizen).await? {
            let filed = documents::of(database, &application.id).await?.into_iter();
            files.extend(
                filed
                    .filter(|it| it.format.is_some())
                    .map(|it| (application.id.clone(), it.revision)),
            );
            let mut dossier =
                desk::dossier(database, &self.cases, &self.payments, &application).await?;
            dossier["events"] = citizens::events(database, &application.id).await?.into();
            applications.push(without_what_is_not_theirs(dossier));
        }
        let data = json!({
            "citizen": citizen.name(),
            "exported_at": self.cases.clock.now(),
            "language": languages::of(database, citizen.name()).await?,
            "account": lasthop_signin::account_of(database, &subject).await?,
            "passkeys": lasthop_signin::passkeys_of(database, &subject).await?,
            "assistants": lasthop_signin::connections_of(database, &subject).await?,
            "tokens_made_at": citizens::tokens(database, citizen).await?,
            "webhook_urls": citizens::callbacks(database, citizen).await?,
            "draft": drafts::of(database, citizen).await?,
            "unfinished_form": interviews::of(database, citizen).await?,
            "applications": applications,
        });
        let data = format!("{data:#}");
        let opening = format!("{},\n  \"files\": [", data.trim_end_matches('}').trim_end());
        Ok(CitizenExport {
            database: database.clone(),
            opening: Some(opening),
            files,
            separator: "",
            has_ended: false,
        })
    }
}

impl CitizenExport {
    /// The next piece of the document.
    pub async fn next(&mut self) -> Result<Option<String>> {
        if let Some(opening) = self.opening.take() {
            return Ok(Some(opening));
        }
        while let Some((id, revision)) = self.files.pop_front() {
            if let Some((kind, format, content)) =
                documents::file_at(&self.database, &id, revision).await?
            {
                let file = json!({
                    "application_id": id,
                    "revision": revision,
                    "kind": kind,
                    "media_type": format.media_type(),
                    "base64": BASE64_STANDARD.encode(content),
                });
                return Ok(Some(format!(
                    "{}\n    {file}",
                    std::mem::replace(&mut self.separator, ",")
                )));
            }
        }
        Ok((!std::mem::replace(&mut self.has_ended, true)).then(|| "\n  ]\n}\n".to_owned()))
    }
}

/// Leaves out the clerks' names, and a card's token, which could be charged again.
fn without_what_is_not_theirs(mut dossier: Value) -> Value {
    for step in dossier["history"].as_array_mut().into_iter().flatten() {
        if step["actor"].as_str().is_some_and(|actor| actor.starts_with("clerk:")) {
            step["actor"] = Principal::office().to_string().into();
        }
    }
    for payment in dossier["payments"].as_array_mut().into_iter().flatten() {
        if payment["provider"] == json!(Provider::Stripe) {
            payment["method"].take();
        }
    }
    dossier
}
