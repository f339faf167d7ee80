//! Money that moved after a restored backup was taken, and that only a person can put right.

use lasthop_db::{Database, Reader, Result, Transaction, sql};
use permit_rules::{Cents, Currency};
use serde::Serialize;

#[derive(Clone, Copy, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// It was paid for an application that the backup does not have.
    UnknownApplication,
    /// It was refunded for a step that the backup does not have.
    UnexplainedRefund,
}

#[derive(Serialize)]
pub struct Discrepancy {
    /// The provider's id for the charge, or ours for the application that was refunded.
    pub id: String,
    pub kind: Kind,
    /// It holds the application's reference.
    pub about: String,
    pub amount_minor: Cents,
    pub currency: Currency,
}

impl Discrepancy {
    pub(super) async fn note(&self, transaction: &Transaction) -> Result<()> {
        let Self { id, kind, about, amount_minor, currency } = self;
        let amount = currency.show(*amount_minor);
        tracing::warn!(id, %kind, about, amount, "see `permit-office discrepancies`");
        sql("INSERT INTO discrepancies (id, kind, about, amount_minor, currency) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (id) DO UPDATE SET amount_minor = $4")
        .bind(id)
        .bind(kind.to_string())
        .bind(about)
        .bind(amount_minor.0)
        .bind(currency.code())
        .run(transaction)
        .await
        .map(drop)
    }
}

pub async fn all(reader: &Reader) -> Result<Vec<Discrepancy>> {
    sql("SELECT * FROM discrepancies ORDER BY kind, about, id")
        .all(reader, |row| {
            Ok(Discrepancy {
                id: row.get("id")?,
                kind: row.parse("kind")?,
                about: row.get("about")?,
                amount_minor: Cents(row.get("amount_minor")?),
                currency: row.parse("currency")?,
            })
        })
        .await
}

/// Says whether there was one.
pub async fn clear(database: &Database, id: &str) -> Result<bool> {
    let transaction = database.write().await?;
    let was_there = remove(&transaction, id).await?;
    transaction.commit().await.map(|()| was_there)
}

pub(super) async fn remove(transaction: &Transaction, id: &str) -> Result<bool> {
    Ok(sql("DELETE FROM discrepancies WHERE id = $1").bind(id).run(transaction).await? == 1)
}
