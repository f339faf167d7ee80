//! Taking documents in, within the room that an application and its citizen have.

use std::collections::BTreeSet;

use lasthop_db::{Reader, Transaction, sql};
use permit_rules::{Decision, DocumentKind, Refusal, Screening};

use super::{ANSWER, Document, Filing, LONGEST_TEXT, of};
use crate::{
    Office,
    applications::Application,
    error::{Error, Result, refuse},
    history::Change,
    principals::Citizen,
};

const MOST_PER_FILING: usize = 20;
const MOST_PER_APPLICATION: usize = 200;
const MOST_FILES_PER_APPLICATION: usize = 20;

/// What follows a filing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Then {
    /// The citizen may want to replace it, or add to it.
    Wait,
    SendOnIfComplete,
    /// The citizen says that it is complete, as it stood at this revision.
    SendOn(i64),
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
        let is_asked = application.case.decision() == Decision::MoreInfo;
        let documents = filings.iter().filter(|filing| !(is_asked && filing.is_an_answer()));
        self.catalogue.check_kinds(documents.map(|filing| &filing.kind))?;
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
        then: Then,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        if is_a_second_click(&transaction, &application, filings, then).await? {
            return Ok(transaction.commit().await.map(|()| application)?);
        }
        self.check_filing(&application, filings)?;
        if matches!(then, Then::SendOn(shown) if shown != application.revision) {
            return Err(Error::Stale);
        }
        self.check_room(&transaction, &application, filings).await?;
        let filed =
            Vec::from_iter(filings.iter().map(|it| (it.kind.clone(), it.screening.clone())));
        let case = match then {
            Then::Wait => application.case.store(&filed)?,
            Then::SendOnIfComplete => application.case.file(&filed)?,
            Then::SendOn(_) => application.case.store(&filed)?.send_on()?,
        };
        let change = match filings {
            [] => Change::SentOn,
            [one] if one.is_an_answer() => Change::Answered,
            _ => {
                Change::DocumentsFiled { kinds: filed.into_iter().map(|(kind, _)| kind).collect() }
            }
        };
        let application =
            self.advance(&transaction, application, case, citizen.principal(), change).await?;
        for Filing { kind, text, screening, file, adds } in filings {
            sql("INSERT INTO documents (application_id, revision, kind, text, screening, format, size, content, adds)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)")
            .bind(&application.id)
            .bind(application.revision)
            .bind(kind.to_string())
            .bind(text)
            .bind_json(screening)
            .bind(file.as_ref().map(|(format, _)| format.to_string()))
            .bind(file.as_ref().map(|(_, content)| content.len() as i64))
            .bind(file.as_ref().map(|(_, content)| content.as_slice()))
            .bind(*adds)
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
                self.file(citizen, &application.id, &[filing], Then::Wait).await
            }
            _ => refuse("No document of this kind has been rejected."),
        }
    }

    async fn check_room(
        &self,
        transaction: &Transaction,
        application: &Application,
        filings: &[Filing],
    ) -> Result<()> {
        let (all, files): (u32, u32) =
            sql("SELECT COUNT(*) AS documents, COUNT(format) AS files FROM documents WHERE application_id = $1")
                .bind(&application.id)
                .one(transaction, |row| Ok((row.get("documents")?, row.get("files")?)))
                .await?;
        let is_missing = |it: &Filing| application.case.missing().contains(&it.kind);
        let has_extra_files = filings.iter().any(|it| it.file.is_some() && !is_missing(it));
        if all as usize + filings.len() > MOST_PER_APPLICATION
            || (has_extra_files && files as usize >= MOST_FILES_PER_APPLICATION)
        {
            return refuse(format!(
                "An application holds at most {MOST_PER_APPLICATION} documents, {MOST_FILES_PER_APPLICATION} of them files. Contact the office."
            ));
        }

        // What a clerk has asked for can always be filed.
        let is_asked = application.case.decision() == Decision::MoreInfo;
        let counted = filings.iter().filter(|it| {
            !(application.case.is_asked_for(&it.kind)
                || (is_asked && it.is_an_answer() && it.file.is_none()))
        });
        let new: usize = counted
            .map(|it| it.text.len() + it.file.as_ref().map_or(0, |(_, file)| file.len()))
            .sum();
        let stored: i64 = sql("SELECT CAST(COALESCE(SUM(COALESCE(size, 0) + OCTET_LENGTH(text)), 0) AS BIGINT) AS bytes
             FROM applications JOIN documents ON application_id = id WHERE citizen = $1")
            .bind(&application.citizen)
            .one(transaction, |row| row.get("bytes"))
            .await?;
        let most = self.settings.limits.stored_mib_per_citizen;
        if new > 0 && stored + new as i64 > i64::from(most.get()) << 20 {
            return refuse(format!(
                "One citizen's documents may take at most {most} MiB, in all their applications together. Send a smaller file, or contact the office."
            ));
        }
        Ok(())
    }
}

/// Whether a form on the pages has done all this already.
async fn is_a_second_click(
    reader: &Reader,
    application: &Application,
    filings: &[Filing],
    then: Then,
) -> lasthop_db::Result<bool> {
    let has_moved_on = application.case.may_file().is_err();
    let filing = match (then, filings) {
        (Then::SendOn(_), []) => return Ok(has_moved_on),
        (Then::SendOn(_), [answer]) if has_moved_on => answer,
        (Then::Wait, [one]) if !application.case.missing().contains(&one.kind) => one,
        _ => return Ok(false),
    };
    sql("SELECT kind FROM documents WHERE application_id = $1 AND kind = $2 AND text = $3 AND (adds = $4 OR $4 = 1)
             AND (content = $5 OR (content IS NULL AND $5 IS NULL))
             AND revision = (SELECT MAX(revision) FROM documents WHERE application_id = $1 AND kind = $2)
             AND (revision = $6 OR $7 = 1)")
        .bind(&application.id)
        .bind(filing.kind.to_string())
        .bind(&filing.text)
        .bind(filing.adds)
        .bind(filing.file.as_ref().map(|(_, content)| content.as_slice()))
        .bind(application.revision)
        .bind(has_moved_on)
        .exists(reader)
        .await
}

impl Filing {
    pub fn answer(text: String) -> Self {
        Self { adds: true, ..Self::text(ANSWER.into(), text) }
    }

    fn is_an_answer(&self) -> bool {
        self.kind == ANSWER.into()
    }
}
