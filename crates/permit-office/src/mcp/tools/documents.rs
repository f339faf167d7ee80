//! The tool that files documents as text, which the host's model screens.

use lasthop_serve::tokens::sha256_hex;
use lasthop_wording::Language;
use permit_rules::{Catalogue, DocumentKind, Phrase, Screening, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    tool::{Call, Effect, Stop, Tool},
    values::names,
};
use crate::model::{
    application::Application,
    document::Filing,
    submission::{SCREENER, Submission},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SubmitDocuments {
    /// Empty sends on a case whose documents the citizen has uploaded.
    #[serde(default)]
    filed: Vec<Filed>,
    /// The citizen's answer to a question from the clerk. It replaces no document.
    answer: Option<String>,
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Filed {
    /// A kind from the checklist, such as SITE_PLAN.
    kind: String,
    /// The document's contents, as the citizen gave them.
    text: String,
    /// Only if the citizen wants it filed although screening has rejected it.
    #[serde(default)]
    insist: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Review {
    /// Whether the checklist is now complete.
    accepted: bool,
    missing: Vec<String>,
    status: String,
    reasons: Vec<String>,
}

impl Tool for SubmitDocuments {
    const NAME: &str = "submit_documents";
    const DESCRIPTION: &str = "File documents from the checklist, or those that a clerk asked for. They add up over \
        several calls: file what `missing` names until `accepted` is true. One that is refused does not undo the others. It takes text: for a photo or a PDF, give the \
        citizen the upload_url.";
    const EFFECT: Effect = Effect::Adds;
    type Output = Review;

    async fn call(self, call: Call<'_>) -> Result<Review, Stop> {
        let application = call.application(self.application_id).await?;
        let (documents, catalogue) = (&call.handles.documents, &*call.handles.cases.catalogue);
        let review = |application: &Application, reasons: Vec<Phrase>| {
            Review::of(application, reasons.into_iter().map(|reason| call.say(reason)).collect())
        };
        let texts = self.filed.into_iter();
        let texts =
            texts.map(|Filed { kind, text, insist }| (Filing::text(kind.into(), text), insist));
        let submission = match Submission::new(&application.case, texts, self.answer, catalogue) {
            Ok(submission) => submission,
            Err(refusal) => return Ok(review(&application, refusal.reasons)),
        };
        let (faults, after) = (submission.faults.clone(), submission.after_filing());

        let prompts = submission.screening_prompts(catalogue, call.language);
        let subject =
            format!("screening {} {}", application.id, sha256_hex(json!(prompts).to_string()));
        let verdicts = call.host.sample(&subject, SCREENER, &prompts).await?;
        let filings = submission.screened(catalogue, verdicts);

        match documents.file(&call.citizen, &application.id, &filings, after).await {
            Ok(filed) => {
                let missing = filed.case.missing().iter();
                let why = |kind| why_missing(kind, &filings, catalogue, call.language);
                let reasons = faults.into_iter().chain(missing.map(why)).collect();
                Ok(Review { accepted: filed.case.may_file().is_err(), ..review(&filed, reasons) })
            }
            Err(error) => {
                Ok(review(&application, [faults, error.into_refusal()?.reasons].concat()))
            }
        }
    }

    fn refused(_: &[String]) -> Value {
        json!({"accepted": false, "missing": []})
    }
}

impl Review {
    fn of(application: &Application, reasons: Vec<String>) -> Self {
        let case = &application.case;
        Self {
            accepted: false,
            missing: names(case.missing()),
            status: case.status().to_string(),
            reasons,
        }
    }
}

fn why_missing(
    kind: &DocumentKind,
    filings: &[Filing],
    catalogue: &Catalogue,
    language: Language,
) -> Phrase {
    let name = kind.to_string();
    match filings.iter().find(|filing| filing.kind == *kind) {
        Some(Filing { screening: Screening::Rejected(answer), .. }) => {
            phrase!("refusal.failed-screening", kind = name, answer)
        }
        _ if catalogue.needs_file(kind) => phrase!("refusal.file-missing", kind = name),
        _ => phrase!(
            "refusal.missing",
            kind = name,
            title = catalogue.document_title(kind, language)
        ),
    }
}
