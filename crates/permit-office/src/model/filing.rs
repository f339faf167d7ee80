//! Which filings an application takes, what they do to its case, and how much room they have.

use std::num::NonZeroU32;

use lasthop_db::FromRow;
use permit_rules::{Case, Catalogue, Decision, Phrase, Refusal, phrase};

use crate::model::{
    document::{AfterFiling, Filing, LONGEST_TEXT},
    history::Change,
};

const MOST_PER_FILING: usize = 20;
const MOST_PER_APPLICATION: usize = 200;
const MOST_FILES_PER_APPLICATION: usize = 20;

/// What an application holds already.
#[derive(Clone, Copy, FromRow)]
pub struct Counts {
    pub documents: u32,
    /// Those of the documents that are files.
    pub files: u32,
}

/// Everything that can be checked before the documents are screened.
pub fn check(case: &Case, filings: &[Filing], catalogue: &Catalogue) -> Result<(), Refusal> {
    check_together(case, filings)?;
    Refusal::if_any(filings.iter().flat_map(|filing| faults(filing, filings, case, catalogue)))
}

/// What would refuse them all.
pub fn check_together(case: &Case, filings: &[Filing]) -> Result<(), Refusal> {
    case.may_file()?;
    let are_too_many = filings.len() > MOST_PER_FILING;
    Refusal::if_any(
        are_too_many.then(|| phrase!("refusal.too-many-at-once", most = MOST_PER_FILING)),
    )
}

/// What is wrong with one out of `all`.
pub fn faults(filing: &Filing, all: &[Filing], case: &Case, catalogue: &Catalogue) -> Vec<Phrase> {
    let Filing { kind, text, file, .. } = filing;
    let is_an_answer = case.decision() == Decision::MoreInfo && filing.is_an_answer();
    if !is_an_answer && let Err(unknown) = catalogue.check_kinds([kind]) {
        return unknown.reasons;
    }
    let named = catalogue.named(kind);
    let fault = if all.iter().filter(|other| other.kind == *kind).count() > 1 {
        phrase!("refusal.given-twice", kind = named)
    } else if file.is_none() && catalogue.needs_file(kind) {
        phrase!("refusal.must-be-a-file", kind = named)
    } else if file.is_none() && text.trim().is_empty() {
        phrase!("refusal.no-text", kind = named)
    } else if text.chars().count() > LONGEST_TEXT {
        phrase!("refusal.text-too-long", kind = named, most = LONGEST_TEXT)
    } else {
        return Vec::new();
    };
    vec![fault]
}

/// A file that is still missing is taken even beyond the limit on files.
pub fn check_count(case: &Case, filings: &[Filing], stored: Counts) -> Result<(), Refusal> {
    let has_extra_files =
        filings.iter().any(|it| it.file.is_some() && !case.missing().contains(&it.kind));
    let is_full = stored.documents as usize + filings.len() > MOST_PER_APPLICATION
        || (has_extra_files && stored.files as usize >= MOST_FILES_PER_APPLICATION);
    Refusal::if_any(is_full.then(|| {
        phrase!(
            "refusal.too-many-documents",
            most = MOST_PER_APPLICATION,
            files = MOST_FILES_PER_APPLICATION
        )
    }))
}

/// `stored_bytes` is for all of the citizen's applications. What a clerk has asked for can always
/// be filed.
pub fn check_size(
    case: &Case,
    filings: &[Filing],
    stored_bytes: i64,
    most_mib: NonZeroU32,
) -> Result<(), Refusal> {
    let is_asked = case.decision() == Decision::MoreInfo;
    let counted = filings.iter().filter(|it| {
        !(case.is_asked_for(&it.kind) || (is_asked && it.is_an_answer() && it.file.is_none()))
    });
    let new: usize =
        counted.map(|it| it.text.len() + it.file.as_ref().map_or(0, |(_, file)| file.len())).sum();
    let is_over = new > 0 && stored_bytes + new as i64 > i64::from(most_mib.get()) << 20;
    Refusal::if_any(is_over.then(|| phrase!("refusal.no-room", most = most_mib.get())))
}

/// The case after these filings, and its history entry.
pub fn outcome(
    case: &Case,
    filings: &[Filing],
    after: AfterFiling,
) -> Result<(Case, Change), Refusal> {
    let filed = Vec::from_iter(filings.iter().map(|it| (it.kind.clone(), it.screening.clone())));
    let case = match after {
        AfterFiling::Wait => case.store(&filed)?,
        AfterFiling::SendOnIfComplete => case.file(&filed)?,
        AfterFiling::SendOn(_) => case.store(&filed)?.send_on()?,
    };
    let change = match filings {
        [] => Change::SentOn,
        [one] if one.is_an_answer() => Change::Answered,
        _ => Change::DocumentsFiled { kinds: filed.into_iter().map(|(kind, _)| kind).collect() },
    };
    Ok((case, change))
}

/// Whether a request repeats one that a form on the pages has made already, as a second click does.
pub enum Repeat<'a> {
    No,
    Yes,
    /// If this is the latest document of its kind. While the case still takes documents, it must
    /// also have been the application's last change.
    IfLatest {
        filing: &'a Filing,
        at_any_revision: bool,
    },
}

impl<'a> Repeat<'a> {
    pub fn of(case: &Case, filings: &'a [Filing], after: AfterFiling) -> Self {
        let has_moved_on = case.may_file().is_err();
        let if_latest = |filing| Self::IfLatest { filing, at_any_revision: has_moved_on };
        match (after, filings) {
            (AfterFiling::SendOn(_), []) if has_moved_on => Self::Yes,
            (AfterFiling::SendOn(_), [answer]) if has_moved_on => if_latest(answer),
            (AfterFiling::Wait, [one]) if !case.missing().contains(&one.kind) => if_latest(one),
            _ => Self::No,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{document::Format, fixtures::opened};

    #[test]
    fn an_application_that_is_full_of_files_still_takes_a_missing_one() {
        let (case, full) = (opened().case, Counts { documents: 20, files: 20 });
        let file = |kind: &str| Filing {
            file: Some((Format::Pdf, b"%PDF-".into())),
            ..Filing::text(kind.into(), String::new())
        };
        assert!(check_count(&case, &[file("IDENTITY")], full).is_ok());
        assert!(check_count(&case, &[file("INSURANCE")], full).is_err());
    }
}
