//! Filed documents, as text or as a file. Each filing is kept, and the newest of a kind counts.

use std::collections::BTreeSet;

use lasthop_db::{Reader, Row, Transaction, sql};
use permit_rules::{DocumentKind, Refusal, Screening};
use serde::Serialize;

use crate::{
    Office,
    applications::Application,
    error::{Result, refuse},
    history::Change,
    principals::Citizen,
};

pub const LARGEST_FILE: usize = 10 << 20;
pub const LONGEST_TEXT: usize = 100_000;
const MOST_PER_FILING: usize = 20;
const MOST_PER_APPLICATION: usize = 200;
const MOST_FILES_PER_APPLICATION: usize = 20;

#[derive(Clone, Copy, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Pdf,
    Png,
    Jpeg,
}

/// A document on its way in.
pub struct Filing {
    pub kind: DocumentKind,
    pub text: String,
    pub screening: Screening,
    pub file: Option<(Format, Vec<u8>)>,
}

#[derive(Serialize)]
pub struct Document {
    pub kind: DocumentKind,
    /// The application's, when it was filed.
    pub revision: i64,
    pub text: String,
    pub screening: Screening,
    pub format: Option<Format>,
    size: Option<i64>,
    pub replaced: bool,
}

impl Format {
    /// By how the file begins, since its name and its stated type may be anything.
    pub fn of(content: &[u8]) -> Option<Self> {
        let starts = [
            (Self::Pdf, &b"%PDF-"[..]),
            (Self::Png, b"\x89PNG\r\n\x1a\n"),
            (Self::Jpeg, b"\xff\xd8\xff"),
        ];
        starts.into_iter().find_map(|(format, start)| content.starts_with(start).then_some(format))
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
        }
    }
}

impl Filing {
    pub fn text(kind: DocumentKind, text: String) -> Self {
        Self { kind, text, screening: Screening::Unscreened, file: None }
    }
}

impl Document {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            kind: row.get::<String>("kind")?.into(),
            revision: row.get("revision")?,
            text: row.get("text")?,
            screening: row.json("screening")?,
            format: row.optional_parse("format")?,
            size: row.optional("size")?,
            replaced: row.get::<i64>("newer")? > 0,
        })
    }
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Document>> {
    sql("SELECT kind, revision, text, screening, format, size, (
             SELECT COUNT(*) FROM documents AS later
             WHERE later.application_id = $1 AND later.kind = documents.kind AND later.revision > documents.revision
         ) AS newer FROM documents WHERE application_id = $1 ORDER BY revision, kind")
    .bind(&application.id)
    .all(reader, Document::read)
    .await
}

/// Files come one at a time, so a revision has at most one.
pub async fn file_at(
    reader: &Reader,
    application: &Application,
    revision: i64,
) -> lasthop_db::Result<Option<(String, Format, Vec<u8>)>> {
    sql("SELECT kind, format, content FROM documents WHERE application_id = $1 AND revision = $2 AND format IS NOT NULL")
        .bind(&application.id)
        .bind(revision)
        .optional(reader, |row| Ok((row.get("kind")?, row.parse("format")?, row.get("content")?)))
        .await
}

impl Office {
    /// Everything that can be checked before the documents are screened.
    pub(crate) fn check_filing(
        &self,
        application: &Application,
        filings: &[Filing],
    ) -> Result<(), Refusal> {
        application.case.may_file()?;
        if filings.len() > MOST_PER_FILING {
            return Err(Refusal::because(format!(
                "File at most {MOST_PER_FILING} documents at a time."
            )));
        }
        self.catalogue.check_kinds(filings.iter().map(|filing| &filing.kind))?;
        let mut seen = BTreeSet::new();
        Refusal::if_any(filings.iter().filter_map(|Filing { kind, text, file, .. }| {
            if !seen.insert(kind) {
                Some(format!("{kind} is given twice. Join its parts into one text."))
            } else if file.is_none() && self.catalogue.needs_file(kind) {
                Some(format!(
                    "{kind} must be a file. Leave it out, and give the citizen the upload_url."
                ))
            } else if file.is_none() && text.trim().is_empty() {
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
        filings: &[Filing],
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        self.check_filing(&application, filings)?;
        check_room(&transaction, &application, filings).await?;
        let filed =
            Vec::from_iter(filings.iter().map(|it| (it.kind.clone(), it.screening.clone())));
        let case = application.case.file(&filed)?;

        let change =
            Change::DocumentsFiled { kinds: filed.into_iter().map(|(kind, _)| kind).collect() };
        let application =
            self.advance(&transaction, application, case, citizen.principal(), change).await?;
        for Filing { kind, text, screening, file } in filings {
            sql("INSERT INTO documents (application_id, revision, kind, text, screening, format, size, content)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8)")
            .bind(&application.id)
            .bind(application.revision)
            .bind(kind.to_string())
            .bind(text)
            .bind_json(screening)
            .bind(file.as_ref().map(|(format, _)| format.to_string()))
            .bind(file.as_ref().map(|(_, content)| content.len() as i64))
            .bind(file.as_ref().map(|(_, content)| content.as_slice()))
            .run(&transaction)
            .await?;
        }
        transaction.commit().await?;
        Ok(application)
    }

    /// Files a document that screening has rejected, as it is.
    pub(crate) async fn insist(
        &self,
        citizen: &Citizen,
        application: &Application,
        kind: &DocumentKind,
    ) -> Result<Application> {
        let mut documents = of(&self.database, application).await?.into_iter();
        match documents.rfind(|document| document.kind == *kind) {
            Some(Document {
                kind, text, screening: rejection @ Screening::Rejected(_), ..
            }) => {
                let filing =
                    Filing { screening: rejection.overruled(), ..Filing::text(kind, text) };
                self.file(citizen, &application.id, &[filing]).await
            }
            _ => refuse("No document of this kind has been rejected."),
        }
    }
}

async fn check_room(
    transaction: &Transaction,
    application: &Application,
    filings: &[Filing],
) -> Result<()> {
    let (all, files): (u32, u32) =
        sql("SELECT COUNT(*) AS documents, COUNT(format) AS files FROM documents WHERE application_id = $1")
            .bind(&application.id)
            .one(transaction, |row| Ok((row.get("documents")?, row.get("files")?)))
            .await?;
    // What is asked for can always be filed.
    let is_extra =
        |it: &Filing| it.file.is_some() && !application.case.missing().contains(&it.kind);
    let has_extra_files = filings.iter().any(is_extra);
    if all as usize + filings.len() > MOST_PER_APPLICATION
        || (has_extra_files && files as usize >= MOST_FILES_PER_APPLICATION)
    {
        return refuse(format!(
            "An application holds at most {MOST_PER_APPLICATION} documents, {MOST_FILES_PER_APPLICATION} of them files. Contact the office."
        ));
    }
    Ok(())
}
