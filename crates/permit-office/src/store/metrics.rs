//! The figures on money that `/metrics` shows.

use jiff::Timestamp;
use lasthop_db::{FromRow, Reader, Result, sql};

#[derive(FromRow)]
pub struct OpenMoney {
    #[row(rename = "owed")]
    pub refunds_owed: i64,
    #[row(rename = "oldest")]
    pub oldest_unresolved_payment: Option<Timestamp>,
}

pub async fn open_money(reader: &Reader) -> Result<OpenMoney> {
    sql("SELECT (SELECT COUNT(*) FROM refunds WHERE state = 'owed') AS owed,
             (SELECT MIN(created_at) FROM payments WHERE state = 'unresolved' AND method <> 'checkout') AS oldest")
        .one(reader)
        .await
}

pub async fn discrepancies(reader: &Reader) -> Result<i64> {
    sql("SELECT COUNT(*) AS listed FROM discrepancies").one(reader).await
}
