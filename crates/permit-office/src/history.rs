//! Who changed an application, how and when: one entry for each revision.

use jiff::Timestamp;
use lasthop_db::{Reader, Result, Transaction, sql};
use permit_rules::{DocumentKind, Ruling};
use serde::{Deserialize, Serialize};

use crate::{applications::Application, principals::Principal};

#[derive(Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Change {
    Opened,
    DocumentsFiled { kinds: Vec<DocumentKind> },
    FeesAgreed { bill_version: u32, how: Consent },
    Paid { bill_version: u32 },
    Decided(Ruling),
}

/// Where the citizen said yes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    Elicitation,
    Page,
}

#[derive(Serialize)]
pub struct Entry {
    revision: i64,
    at: Timestamp,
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
    sql("SELECT * FROM history WHERE application_id = $1 ORDER BY revision")
        .bind(&application.id)
        .all(reader, |row| {
            Ok(Entry {
                revision: row.get("revision")?,
                at: row.get("at")?,
                actor: row.get("actor")?,
                change: row.json("change")?,
            })
        })
        .await
}
