//! The `documents` table.

use lasthop_db::{FromRow, Reader, Result, Transaction, sql};
use permit_rules::{DocumentKind, Screening};

use crate::model::{
    application::Application,
    document::{Document, Filing, Format},
    filing::Counts,
    ids::ApplicationId,
    principal::Citizen,
};

#[derive(FromRow)]
struct DocumentRow {
    #[row(from = String)]
    kind: DocumentKind,
    revision: i64,
    text: String,
    #[row(json)]
    screening: Screening,
    format: Option<Format>,
    size: Option<i64>,
    adds: bool,
    newer: i64,
}

impl From<DocumentRow> for Document {
    fn from(row: DocumentRow) -> Self {
        let DocumentRow { kind, revision, text, screening, format, size, adds, newer } = row;
        Self { kind, revision, text, screening, format, size, adds, replaced: newer > 0 }
    }
}

pub async fn of(reader: &Reader, id: &ApplicationId) -> Result<Vec<Document>> {
    let rows: Vec<DocumentRow> = sql("SELECT kind, revision, text, screening, format, size, adds, (
             SELECT COUNT(*) FROM documents AS later
             WHERE later.application_id = $1 AND later.kind = documents.kind AND later.revision > documents.revision
                 AND later.adds = 0
         ) AS newer FROM documents WHERE application_id = $1 ORDER BY revision, kind")
    .bind(id)
    .all(reader)
    .await?;
    Ok(rows.into_iter().map(Document::from).collect())
}

/// The kind, format and content of a file. Files come one at a time, so a revision has at most one.
pub async fn file_at(
    reader: &Reader,
    id: &ApplicationId,
    revision: i64,
) -> Result<Option<(String, Format, Vec<u8>)>> {
    sql("SELECT kind, format, content FROM documents WHERE application_id = $1 AND revision = $2 AND format IS NOT NULL")
        .bind(id)
        .bind(revision)
        .optional(reader)
        .await
}

pub async fn insert(
    transaction: &Transaction,
    id: &ApplicationId,
    revision: i64,
    Filing { kind, text, screening, file, adds }: &Filing,
) -> Result<()> {
    sql("INSERT INTO documents (application_id, revision, kind, text, screening, format, size, content, adds)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)")
        .bind(id)
        .bind(revision)
        .bind(kind.to_string())
        .bind(text)
        .bind_json(screening)
        .bind(file.as_ref().map(|(format, _)| format))
        .bind(file.as_ref().map(|(_, content)| content.len() as i64))
        .bind(file.as_ref().map(|(_, content)| content))
        .bind(adds)
        .execute(transaction)
        .await
}

pub async fn counts(reader: &Reader, id: &ApplicationId) -> Result<Counts> {
    sql("SELECT COUNT(*) AS documents, COUNT(format) AS files FROM documents WHERE application_id = $1")
        .bind(id)
        .one(reader)
        .await
}

/// The size of the texts and files in all of a citizen's applications.
pub async fn stored_bytes(reader: &Reader, citizen: &Citizen) -> Result<i64> {
    sql("SELECT CAST(COALESCE(SUM(COALESCE(size, 0) + OCTET_LENGTH(text)), 0) AS BIGINT) AS bytes
         FROM applications JOIN documents ON application_id = id WHERE citizen = $1")
    .bind(citizen.name())
    .one(reader)
    .await
}

/// Whether the latest document of the filing's kind has the same content, and was filed at the
/// application's current revision or, with `at_any_revision`, before.
pub async fn is_latest(
    reader: &Reader,
    application: &Application,
    filing: &Filing,
    at_any_revision: bool,
) -> Result<bool> {
    sql("SELECT kind FROM documents WHERE application_id = $1 AND kind = $2 AND text = $3 AND (adds = $4 OR $4 = 1)
             AND (content = $5 OR (content IS NULL AND $5 IS NULL))
             AND revision = (SELECT MAX(revision) FROM documents WHERE application_id = $1 AND kind = $2)
             AND (revision = $6 OR $7 = 1)")
        .bind(&application.id)
        .bind(filing.kind.to_string())
        .bind(&filing.text)
        .bind(filing.adds)
        .bind(filing.file.as_ref().map(|(_, content)| content))
        .bind(application.revision)
        .bind(at_any_revision)
        .exists(reader)
        .await
}
