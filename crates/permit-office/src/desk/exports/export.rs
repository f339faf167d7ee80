//! An export under way, read a few hundred rows at a time.

use std::{ops::Range, sync::Arc};

use anyhow::Result;
use jiff::Timestamp;
use lasthop_db::Database;
use permit_rules::Catalogue;

use super::{
    cases::{CASE_COLUMNS, case_row},
    cells::{self, Cell, text},
    entries::{FEE_COLUMNS, PAYMENT_COLUMNS, fee_row, payment_row},
};
use crate::{
    model::export::{Days, Decimal, Table},
    store::exports,
};

const ROWS_AT_A_TIME: i64 = 500;
/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Export {
    database: Arc<Database>,
    catalogue: Arc<Catalogue>,
    table: Table,
    decimal: Decimal,
    times: Range<Timestamp>,
    /// Of the applications or entries that are still to be read.
    numbers: Range<i64>,
    has_begun: bool,
}

impl Export {
    pub async fn begin(
        database: Arc<Database>,
        catalogue: Arc<Catalogue>,
        table: Table,
        days: &Days,
        decimal: Decimal,
    ) -> Result<Self> {
        let times = days.times(&catalogue.town);
        let numbers = match table {
            Table::Cases => exports::case_numbers(&database, &times).await?,
            Table::Payments | Table::Fees => exports::entry_positions(&database, &times).await?,
        };
        Ok(Self { database, catalogue, table, decimal, times, numbers, has_begun: false })
    }

    /// The next piece of the file. No connection is held between pieces, however slow the reader.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let names = match self.table {
                Table::Cases => CASE_COLUMNS,
                Table::Payments => PAYMENT_COLUMNS,
                Table::Fees => FEE_COLUMNS,
            };
            let header = names.split(' ').map(text).collect();
            return cells::write(BYTE_ORDER_MARK, vec![header], self.decimal).map(Some);
        }
        while !self.numbers.is_empty() {
            let rows = self.next_rows().await?;
            if !rows.is_empty() {
                return cells::write("", rows, self.decimal).map(Some);
            }
        }
        Ok(None)
    }

    async fn next_rows(&mut self) -> lasthop_db::Result<Vec<Vec<Cell>>> {
        let first = self.numbers.start;
        self.numbers.start = self.numbers.end.min(first + ROWS_AT_A_TIME);
        let (numbers, town) = (first..self.numbers.start, &self.catalogue.town);
        if matches!(self.table, Table::Cases) {
            let rows = exports::cases(&self.database, numbers, &self.times).await?;
            return Ok(rows.into_iter().map(|row| case_row(town, row)).collect());
        }
        let of_fee_lines = matches!(self.table, Table::Fees);
        let cells = if of_fee_lines { fee_row } else { payment_row };
        let rows = exports::entries(&self.database, of_fee_lines, numbers, &self.times).await?;
        Ok(rows.into_iter().map(|row| cells(town, row)).collect())
    }
}
