//! Filed documents, as text or as a file. Each filing is kept. The newest of a kind counts, with the
//! pages that were added to it.

use lasthop_db::Column;
use permit_rules::{DocumentKind, Screening};
use serde::Serialize;

pub const LARGEST_FILE: usize = 10 << 20;
pub const LONGEST_TEXT: usize = 100_000;
/// The kind under which answers to a clerk's questions are kept.
pub const ANSWER: &str = "ANSWER";

#[derive(Clone, Copy, Serialize, Column, strum::Display, strum::EnumString)]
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
    /// It is a further page of the current document of its kind, and does not replace that.
    pub adds: bool,
}

/// What follows a filing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AfterFiling {
    /// The citizen may want to replace the document, or add to it.
    Wait,
    SendOnIfComplete,
    /// The citizen says that the application is complete, as it stood at this revision.
    SendOn(i64),
}

#[derive(Serialize)]
pub struct Document {
    pub kind: DocumentKind,
    /// The application's revision when the document was filed.
    pub revision: i64,
    pub text: String,
    pub screening: Screening,
    pub format: Option<Format>,
    pub size: Option<i64>,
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

    pub fn answer(text: String) -> Self {
        Self { adds: true, ..Self::text(ANSWER.into(), text) }
    }

    pub fn is_an_answer(&self) -> bool {
        self.kind == ANSWER.into()
    }
}
