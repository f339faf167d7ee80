//! Documents and answers come in, and then the case is sent on.

use super::Case;
use crate::{
    case::Status,
    documents::{DocumentKind, Screening},
    refusal::Refusal,
};

impl Case {
    pub fn may_file(&self) -> Result<(), Refusal> {
        self.require(Status::ChecklistIssued, "Documents cannot be filed")
    }

    /// Documents add up over several filings. One that screening rejected counts as missing.
    pub fn store(&self, filed: &[(DocumentKind, Screening)]) -> Result<Self, Refusal> {
        self.may_file()?;
        let mut next = self.clone();
        for (kind, screening) in filed {
            next.missing.retain(|missing| missing != kind);
            if matches!(screening, Screening::Rejected(_)) && self.checklist.contains(kind) {
                next.missing.push(kind.clone());
            }
            next.has_replied = true;
        }
        Ok(next)
    }

    /// Whether nothing is missing, and a clerk's question has had some reply.
    pub fn is_complete(&self) -> bool {
        self.status == Status::ChecklistIssued
            && self.missing.is_empty()
            && (self.ruling.is_none() || self.has_replied)
    }

    pub fn send_on(&self) -> Result<Self, Refusal> {
        self.may_file()?;
        if !self.is_complete() {
            return Err(Refusal::because("Nothing was filed. Give each document's kind and text."));
        }
        Ok(Self {
            status: self.status_once_complete(),
            ruling: None,
            has_replied: false,
            ..self.clone()
        })
    }

    /// Stores the documents, and sends the case on if that completes it.
    pub fn file(&self, filed: &[(DocumentKind, Screening)]) -> Result<Self, Refusal> {
        let next = self.store(filed)?;
        if filed.is_empty() || next.is_complete() { next.send_on() } else { Ok(next) }
    }
}
