//! The state machine. Each transition takes a state and gives a new one, or a refusal.
//!
//! ```text
//! ChecklistIssued ─ file ────▶ FeesAssessed, or UnderReview if the bill is paid already
//! FeesAssessed ──── consent ─▶ AwaitingPayment
//! AwaitingPayment ─ settle ──▶ UnderReview
//! UnderReview ───── decide ──▶ Approved, Denied, or ChecklistIssued for MORE_INFO
//! ```

use serde::{Deserialize, Serialize};

use crate::{Bill, Decision, DocumentKind, Refusal, Ruling, Screening, Status};

/// Stored as JSON with each application, so a change to these fields needs a migration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    status: Status,
    checklist: Vec<DocumentKind>,
    missing: Vec<DocumentKind>,
    bill: Bill,
    consented_version: Option<u32>,
    paid_version: Option<u32>,
    /// The ruling that stands. A request for more stands until it is met.
    ruling: Option<Ruling>,
}

impl Case {
    pub(crate) fn open(checklist: &[DocumentKind], bill: Bill) -> Self {
        Self {
            status: Status::ChecklistIssued,
            checklist: distinct(checklist),
            missing: distinct(checklist),
            bill,
            consented_version: None,
            paid_version: None,
            ruling: None,
        }
    }

    pub fn may_file(&self) -> Result<(), Refusal> {
        self.require(Status::ChecklistIssued, "Documents cannot be filed")
    }

    /// Documents add up over several filings. One that screening rejected counts as missing.
    pub fn file(&self, filed: &[(DocumentKind, Screening)]) -> Result<Self, Refusal> {
        self.may_file()?;
        if filed.is_empty() {
            return Err(Refusal::because("Nothing was filed. Give each document's kind and text."));
        }
        let mut next = self.clone();
        for (kind, screening) in filed {
            next.missing.retain(|missing| missing != kind);
            if matches!(screening, Screening::Rejected(_)) && self.checklist.contains(kind) {
                next.missing.push(kind.clone());
            }
        }
        if next.missing.is_empty() {
            next.ruling = None;
            next.status = if self.is_paid() { Status::UnderReview } else { Status::FeesAssessed };
        }
        Ok(next)
    }

    /// The bill, once the documents have cleared for the first time.
    pub fn bill(&self) -> Result<&Bill, Refusal> {
        if self.status == Status::ChecklistIssued && !self.is_paid() {
            return Err(self.not_now("Fees are not assessed"));
        }
        Ok(&self.bill)
    }

    pub fn bill_to_agree(&self) -> Result<&Bill, Refusal> {
        self.require(Status::FeesAssessed, "Fees cannot be agreed")?;
        Ok(&self.bill)
    }

    /// `seen_version` is the bill that the citizen was shown.
    pub fn consent(&self, seen_version: u32) -> Result<Self, Refusal> {
        if self.bill_to_agree()?.version != seen_version {
            return Err(Refusal::because(
                "The fees have changed since they were shown. Look at them again.",
            ));
        }
        Ok(Self {
            status: Status::AwaitingPayment,
            consented_version: Some(seen_version),
            ..self.clone()
        })
    }

    pub fn bill_to_pay(&self) -> Result<&Bill, Refusal> {
        self.require(Status::AwaitingPayment, "Fees cannot be paid")?;
        if self.consented_version != Some(self.bill.version) {
            return Err(Refusal::because("The citizen has not agreed to these fees."));
        }
        Ok(&self.bill)
    }

    /// The provider has taken the money for this version of the bill.
    pub fn settle(&self, paid_version: u32) -> Result<Self, Refusal> {
        if self.bill_to_pay()?.version != paid_version {
            return Err(Refusal::because("The payment was for another bill."));
        }
        Ok(Self { status: Status::UnderReview, paid_version: Some(paid_version), ..self.clone() })
    }

    pub fn decide(&self, ruling: Ruling) -> Result<Self, Refusal> {
        self.require(Status::UnderReview, "No decision can be made")?;
        let mut next = self.clone();
        next.status = match &ruling {
            Ruling::Approved { .. } => Status::Approved,
            Ruling::Denied { .. } => Status::Denied,
            Ruling::MoreInfo { needs, .. } => {
                next.checklist = distinct(self.checklist.iter().chain(needs));
                next.missing = needs.clone();
                Status::ChecklistIssued
            }
        };
        next.ruling = Some(ruling);
        Ok(next)
    }

    pub fn status(&self) -> Status {
        self.status
    }

    pub fn checklist(&self) -> &[DocumentKind] {
        &self.checklist
    }

    pub fn missing(&self) -> &[DocumentKind] {
        &self.missing
    }

    pub fn is_paid(&self) -> bool {
        self.paid_version == Some(self.bill.version)
    }

    pub fn ruling(&self) -> Option<&Ruling> {
        self.ruling.as_ref()
    }

    pub fn decision(&self) -> Decision {
        self.ruling().map_or(Decision::Pending, Ruling::decision)
    }

    fn require(&self, status: Status, otherwise: &str) -> Result<(), Refusal> {
        if self.status == status { Ok(()) } else { Err(self.not_now(otherwise)) }
    }

    fn not_now(&self, what: &str) -> Refusal {
        Refusal::because(format!(
            "{what} while the application is {}: {}.",
            self.status,
            self.status.explained()
        ))
    }
}

pub(crate) fn distinct<'a>(kinds: impl IntoIterator<Item = &'a DocumentKind>) -> Vec<DocumentKind> {
    let mut seen = Vec::new();
    for kind in kinds {
        if !seen.contains(kind) {
            seen.push(kind.clone());
        }
    }
    seen
}
