//! Filed documents, as text or as a file. Each filing is kept. The newest of a kind counts, with the
//! pages that were added to it.

mod filing;

pub use filing::Then;
use lasthop_db::{Reader, Row, sql};
use permit_rules::{DocumentKind, Screening};
use serde::Serialize;

use crate::applications::Application;

pub const LARGEST_FILE: usize = 10 << 20;
pub const LONGEST_TEXT: usize = 100_000;
/// The kind under which answers to a clerk's questions are kept.
pub const ANSWER: &str = "ANSWER";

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
    /// It is a further page of the one that stands, and does not replace it.
    pub adds: bool,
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
    pub adds: bool,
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
        Self { kind, text, screening: Screening::Unscreened, file: None, adds: false }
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
            adds: row.get("adds")?,
        })
    }
}

pub async fn of(reader: &Reader, application: &Application) -> lasthop_db::Result<Vec<Document>> {
    sql("SELECT kind, revision, text, screening, format, size, adds, (
             SELECT COUNT(*) FROM documents AS later
             WHERE later.application_id = $1 AND later.kind = documents.kind AND later.revision > documents.revision
                 AND later.adds = 0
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
