//! Who changed an application, how and when: one entry for each revision, and one for each receipt.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Row, Transaction, sql};
use lasthop_wire::handoff::NoticeState;
use permit_rules::{Bill, Case, Cents, DocumentKind, Ruling};
use serde::{Deserialize, Serialize};

use crate::{applications::Application, payments::Provider, principals::Principal};

#[derive(Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Opened,
    DocumentsFiled {
        kinds: Vec<DocumentKind>,
    },
    /// The citizen has said that their documents are complete.
    SentOn,
    /// To a clerk's question, in words.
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
    /// The provider has sent it back, so a clerk must send it.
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
    /// A clerk has sent the decision by post.
    LetterPosted,
    /// For the notice of this revision.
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

    pub fn concerns_the_books(&self, before: &Case, after: &Case) -> bool {
        match self {
            Self::Paid { .. }
            | Self::Repaid { .. }
            | Self::Reversed { .. }
            | Self::Settled { .. } => true,
            Self::Erased => false,
            _ => before.paid_lines() != after.paid_lines(),
        }
    }

    fn erase_words(&mut self) {
        match self {
            Self::Decided(ruling) => ruling.erase_words(),
            Self::Reassessed { bill } => bill.erase_words(),
            Self::Revoked { reason }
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
    /// The record was lost in a restore, and their payment proves it.
    Recovered,
}

#[derive(Serialize)]
pub struct Entry {
    revision: i64,
    pub at: Timestamp,
    actor: String,
    #[serde(flatten)]
    change: Change,
}

pub async fn append(
    transaction: &Transaction,
    application: &Application,
    actor: &Principal,
    change: &Change,
    now: Timestamp,
) -> Result<()> {
    sql("INSERT INTO history (application_id, revision, at, actor, change) VALUES ($1, $2, $3, $4, $5)")
        .bind(&application.id)
        .bind(application.revision)
        .bind(now)
        .bind(actor.to_string())
        .bind_json(change)
        .run(transaction)
        .await
        .map(drop)
}

pub async fn of(reader: &Reader, application: &Application) -> Result<Vec<Entry>> {
    let entry = |row: &Row, change| {
        let (revision, at, actor) = (row.get("revision")?, row.get("at")?, row.get("actor")?);
        Ok(Entry { revision, at, actor, change })
    };
    let mut entries = sql("SELECT * FROM history WHERE application_id = $1")
        .bind(&application.id)
        .all(reader, |row| entry(row, row.json("change")?))
        .await?;
    let receipts = sql("SELECT * FROM receipts WHERE application_id = $1 ORDER BY at, sequence")
        .bind(&application.id)
        .all(reader, |row| entry(row, Change::Receipt { state: row.parse("state")? }))
        .await?;
    entries.extend(receipts);
    entries.sort_by_key(|entry| entry.revision);
    Ok(entries)
}

/// Takes out the citizen's name, and the clerks' words, which may be about them.
pub async fn erase_words(transaction: &Transaction, application: &Application) -> Result<()> {
    let changes: Vec<(i64, Change)> =
        sql("SELECT revision, change FROM history WHERE application_id = $1")
            .bind(&application.id)
            .all(transaction, |row| Ok((row.get("revision")?, row.json("change")?)))
            .await?;
    for (revision, mut change) in changes {
        change.erase_words();
        sql("UPDATE history SET change = $1, actor = CASE WHEN actor LIKE 'citizen:%' THEN 'citizen:' ELSE actor END
             WHERE application_id = $2 AND revision = $3")
            .bind_json(&change)
            .bind(&application.id)
            .bind(revision)
            .run(transaction)
            .await?;
    }
    Ok(())
}
