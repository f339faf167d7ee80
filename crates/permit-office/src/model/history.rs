//! Who changed an application, how and when: one entry for each revision, and one for each receipt.

use jiff::Timestamp;
use lasthop_db::FromRow;
use lasthop_wire::handoff::NoticeState;
use permit_rules::{Bill, Case, Cents, Difference, DocumentKind, Period, Ruling};
use serde::{Deserialize, Serialize};

use crate::model::payment::Provider;

#[derive(Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Opened,
    DocumentsFiled {
        kinds: Vec<DocumentKind>,
    },
    /// The citizen has said that their documents are complete.
    SentOn,
    /// The citizen has answered a clerk's question in writing.
    Answered,
    FeesAgreed {
        bill_version: u32,
        amount_minor: Cents,
        how: Consent,
    },
    Paid {
        bill_version: u32,
        amount_minor: Cents,
        provider: Provider,
    },
    Reassessed {
        bill: Bill,
    },
    /// A clerk has sent a refund themselves.
    Repaid {
        amount_minor: Cents,
    },
    /// A refund that was owed has paid what was due.
    Offset {
        amount_minor: Cents,
    },
    /// The provider could not make a refund, so a clerk must send it.
    RefundFailed {
        amount_minor: Cents,
    },
    /// A clerk has reversed a wrong entry.
    Reversed {
        amount_minor: Cents,
        reason: String,
    },
    /// A clerk has settled a discrepancy.
    Settled {
        amount_minor: Cents,
        reason: String,
    },
    Withdrawn,
    Decided(Ruling),
    Revoked {
        reason: String,
    },
    Cancelled {
        reason: String,
    },
    Reopened {
        reason: String,
    },
    PlanChanged {
        difference: Difference,
    },
    /// A change to a permit, which stands meanwhile.
    NewPlanAsked {
        difference: Difference,
    },
    NewPlanWithdrawn,
    /// The town cannot give the place on some of the occasions.
    DatesCancelled {
        occasions: Vec<Period>,
        reason: String,
    },
    ClaimStruck {
        claim: String,
        reason: String,
    },
    PlaceClosed,
    ClosureLifted,
    /// The citizen's time ran out.
    Lapsed,
    DepositReturned {
        amount_minor: Cents,
        kept_minor: Cents,
        reason: String,
    },
    Erased,
    /// The citizen has taken over a case that was opened at the counter.
    Claimed,
    /// A clerk has sent the decision by post.
    LetterPosted,
    /// The watcher has reported on the notice of this revision.
    Receipt {
        state: NoticeState,
    },
}

impl Change {
    pub fn deposit_returned(before: &Case, after: &Case, reason: &str) -> Self {
        let amount_minor = before.paid() - after.paid();
        let kept_minor = before.deposit_held() - amount_minor;
        Self::DepositReturned { amount_minor, kept_minor, reason: reason.trim().into() }
    }

    /// Whether the application's holds and deadlines follow another plan after it.
    pub fn is_to_the_plan(&self) -> bool {
        matches!(
            self,
            Self::PlanChanged { .. } | Self::NewPlanAsked { .. } | Self::DatesCancelled { .. }
        )
    }

    /// Whether the case's payments, refunds and ledger must be balanced after this change.
    pub fn affects_money(&self, before: &Case, after: &Case) -> bool {
        match self {
            Self::Paid { .. }
            | Self::Repaid { .. }
            | Self::Reversed { .. }
            | Self::Settled { .. } => true,
            Self::Erased => false,
            _ => before.paid_lines() != after.paid_lines(),
        }
    }

    /// Clears what a clerk wrote, which may be about the citizen.
    pub fn erase_words(&mut self) {
        match self {
            Self::Decided(ruling) => ruling.erase_words(),
            Self::Reassessed { bill } => bill.erase_words(false),
            Self::ClaimStruck { claim, reason } => (*claim, *reason) = Default::default(),
            Self::Revoked { reason }
            | Self::DatesCancelled { reason, .. }
            | Self::Cancelled { reason }
            | Self::Reopened { reason }
            | Self::Reversed { reason, .. }
            | Self::Settled { reason, .. }
            | Self::DepositReturned { reason, .. } => reason.clear(),
            _ => {}
        }
    }
}

/// Where the citizen said yes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    Elicitation,
    Page,
    /// They said so to a clerk.
    Counter,
    /// The record was lost in a restore, and their payment proves it.
    Recovered,
}

#[derive(Serialize, FromRow)]
pub struct Entry {
    pub revision: i64,
    pub at: Timestamp,
    pub actor: String,
    #[serde(flatten)]
    #[row(json)]
    pub change: Change,
}

impl Entry {
    /// A clerk has taken a step that is the citizen's to take.
    pub fn is_on_behalf(&self) -> bool {
        let is_the_citizens = matches!(
            self.change,
            Change::Opened
                | Change::DocumentsFiled { .. }
                | Change::SentOn
                | Change::Paid { provider: Provider::Cash, .. }
                | Change::Answered
                | Change::FeesAgreed { how: Consent::Counter, .. }
                | Change::NewPlanWithdrawn
                | Change::Withdrawn
        );
        is_the_citizens && self.actor.starts_with("clerk:")
    }
}
