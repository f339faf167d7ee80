//! Money that does not add up, with its cause. Only a person can put it right, and none is an order to pay.

use lasthop_db::{Reader, Result, Row, Transaction, sql};
use permit_rules::{Cents, Currency};
use serde::Serialize;

use crate::applications::Application;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// It was paid for an application that a restored backup does not have.
    UnknownApplication,
    /// It was refunded for a step that a restored backup does not have.
    UnexplainedRefund,
    Dispute,
    /// It was refunded in the provider's dashboard.
    OutsideRefund,
    /// The citizen may have the money already.
    RefundHeld,
    /// It is tried again and again, and leaves the list when it goes.
    RefundStuck,
    /// A case that has ended counts money that has been reversed, or sent back.
    Shortfall,
    /// A clerk has sent back more than has come, as when the transfer is reversed afterwards.
    RefundWithoutPayment,
    /// It still pays for a place, though the office now takes real money.
    PretendPayment,
}

#[derive(Serialize)]
pub struct Discrepancy {
    /// Of the charge, dispute, refund, payment or application: the provider's id, or ours.
    pub id: String,
    pub kind: Kind,
    /// In codes, the provider's or ours.
    pub cause: String,
    pub application_id: Option<String>,
    /// It holds the application's reference.
    pub about: String,
    pub amount_minor: Cents,
    pub currency: Currency,
}

impl Discrepancy {
    pub(super) fn of(
        application: &Application,
        id: &str,
        kind: Kind,
        cause: &str,
        amount_minor: Cents,
    ) -> Self {
        Self {
            id: id.into(),
            kind,
            cause: cause.into(),
            application_id: Some(application.id.clone()),
            about: application.reference.clone(),
            amount_minor,
            currency: application.case.currency(),
        }
    }

    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            kind: row.parse("kind")?,
            cause: row.get("cause")?,
            application_id: row.optional("application_id")?,
            about: row.get("about")?,
            amount_minor: Cents(row.get("amount_minor")?),
            currency: row.parse("currency")?,
        })
    }

    pub(super) async fn note(&self, transaction: &Transaction) -> Result<()> {
        let Self { id, kind, cause, application_id, about, amount_minor, currency } = self;
        let amount = currency.show(*amount_minor);
        tracing::warn!(id, %kind, cause, about, amount, "see `permit-office discrepancies`");
        sql("INSERT INTO discrepancies (id, kind, about, amount_minor, currency, cause, application_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO UPDATE SET kind = $2, amount_minor = $4, cause = $6")
        .bind(id)
        .bind(kind.to_string())
        .bind(about)
        .bind(amount_minor.0)
        .bind(currency.code())
        .bind(cause)
        .bind(application_id.as_ref())
        .run(transaction)
        .await
        .map(drop)
    }
}

pub async fn all(reader: &Reader) -> Result<Vec<Discrepancy>> {
    sql("SELECT * FROM discrepancies ORDER BY kind, about, id").all(reader, Discrepancy::read).await
}

pub async fn of(reader: &Reader, application: &Application) -> Result<Vec<Discrepancy>> {
    let query = sql("SELECT * FROM discrepancies WHERE application_id = $1 ORDER BY kind, id");
    query.bind(&application.id).all(reader, Discrepancy::read).await
}

async fn total(reader: &Reader, application: &Application, kind: Kind) -> Result<Cents> {
    let all = of(reader, application).await?;
    Ok(all.iter().filter(|it| it.kind == kind).map(|it| it.amount_minor).sum())
}

pub async fn shortfall(reader: &Reader, application: &Application) -> Result<Cents> {
    total(reader, application, Kind::Shortfall).await
}

pub(super) async fn overpaid(reader: &Reader, application: &Application) -> Result<Cents> {
    total(reader, application, Kind::RefundWithoutPayment).await
}

pub async fn find(reader: &Reader, id: &str) -> Result<Option<Discrepancy>> {
    sql("SELECT * FROM discrepancies WHERE id = $1")
        .bind(id)
        .optional(reader, Discrepancy::read)
        .await
}

pub(super) async fn remove(transaction: &Transaction, id: &str) -> Result<()> {
    sql("DELETE FROM discrepancies WHERE id = $1").bind(id).run(transaction).await.map(drop)
}

/// One under the application's own id is what the case counts as paid and the office lacks.
pub(super) async fn update_shortfall(
    transaction: &Transaction,
    application: &Application,
    missing: Cents,
) -> Result<()> {
    if missing == Cents::ZERO {
        return remove(transaction, &application.id).await;
    }
    let update = sql("UPDATE discrepancies SET amount_minor = $1 WHERE id = $2");
    update.bind(missing.0).bind(&application.id).run(transaction).await.map(drop)
}
