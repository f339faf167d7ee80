//! Filed documents. Each filing is kept, and the newest of a kind counts.

use std::collections::BTreeSet;

use lasthop_db::{Reader, sql};
use permit_rules::{DocumentKind, Refusal, Screening};
use serde::Serialize;

use crate::{
    Office, applications::Application, error::Result, history::Change, principals::Citizen,
};

const LONGEST_TEXT: usize = 100_000;
const MOST_PER_FILING: usize = 20;

#[derive(Serialize)]
pub struct Document {
    pub kind: DocumentKind,
    pub text: String,
    pub screening: Screening,
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Document>> {
    sql("SELECT kind, text, screening FROM documents WHERE application_id = $1 ORDER BY revision, kind")
        .bind(&application.id)
        .all(reader, |row| {
            Ok(Document {
                kind: row.get::<String>("kind")?.into(),
                text: row.get("text")?,
                screening: row.json("screening")?,
            })
        })
        .await
}

impl Office {
    /// Everything that can be checked before the documents are screened.
    pub(crate) fn check_filing(
        &self,
        application: &Application,
        documents: &[Document],
    ) -> Result<(), Refusal> {
        application.case.may_file()?;
        if documents.len() > MOST_PER_FILING {
            return Err(Refusal::because(format!(
                "File at most {MOST_PER_FILING} documents at a time."
            )));
        }
        self.catalogue.check_kinds(documents.iter().map(|document| &document.kind))?;
        let mut seen = BTreeSet::new();
        Refusal::if_any(documents.iter().filter_map(|Document { kind, text, .. }| {
            if !seen.insert(kind) {
                Some(format!("{kind} is given twice. Join its parts into one text."))
            } else if text.trim().is_empty() {
                Some(format!("{kind} has no text. Give the document's contents."))
            } else if text.chars().count() > LONGEST_TEXT {
                Some(format!("{kind} is over {LONGEST_TEXT} characters. Shorten it."))
            } else {
                None
            }
        }))
    }

    pub(crate) async fn file(
        &self,
        citizen: &Citizen,
        id: &str,
        documents: &[Document],
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        self.check_filing(&application, documents)?;
        let filed: Vec<_> = documents
            .iter()
            .map(|document| (document.kind.clone(), document.screening.clone()))
            .collect();
        let case = application.case.file(&filed)?;

        let change =
            Change::DocumentsFiled { kinds: filed.into_iter().map(|(kind, _)| kind).collect() };
        let application =
            self.advance(&transaction, application, case, citizen.principal(), change).await?;
        for document in documents {
            sql("INSERT INTO documents (application_id, revision, kind, text, screening) VALUES ($1, $2, $3, $4, $5)")
                .bind(&application.id)
                .bind(application.revision)
                .bind(document.kind.to_string())
                .bind(&document.text)
                .bind_json(&document.screening)
                .run(&transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(application)
    }
}
