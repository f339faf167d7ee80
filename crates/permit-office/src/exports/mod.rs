//! Cases and the ledger as CSV for a spreadsheet, a few hundred rows at a time.

mod entries;

use std::{fmt::Display, ops::Range};

use anyhow::{Result, ensure};
use csv::{QuoteStyle, Terminator, WriterBuilder};
use jiff::{Timestamp, civil::Date};
use lasthop_db::{Row, sql};
use permit_rules::Cents;

use crate::{Office, applications::Application};

const ROWS_AT_A_TIME: i64 = 500;
/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

const CASE_COLUMNS: &str = "reference application_id status decision permit_type permit parcel_id \
    place starts_at ends_at setup_days takedown_days attendees opened_at deadline citizen holder \
    purpose postal_address detail currency total deposit paid due erased pretend";

#[derive(Clone, Copy, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Table {
    Cases,
    /// The ledger: all money that came and went
    Payments,
    /// What was paid for each line of a bill
    Fees,
}

/// A spreadsheet expects the one of its own country.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decimal {
    /// 12.50, with commas between cells
    #[default]
    Point,
    /// 12,50, with semicolons between cells
    Comma,
}

/// Days of the town's calendar, both included.
pub struct Days {
    from: Option<Date>,
    until: Option<Date>,
}

impl Days {
    pub fn new(from: Option<Date>, until: Option<Date>) -> Result<Self> {
        if let (Some(from), Some(until)) = (from, until) {
            ensure!(from <= until, "the first day, {from}, is after the last, {until}");
        }
        Ok(Self { from, until })
    }

    fn times(&self, office: &Office) -> Range<Timestamp> {
        let now = office.catalogue.town.local(office.clock.now());
        let midnight = |day: Date| now.time_zone().to_timestamp(day.into()).ok();
        let end = self.until.and_then(|day| midnight(day.tomorrow().ok()?));
        self.from.and_then(midnight).unwrap_or(Timestamp::UNIX_EPOCH)..end.unwrap_or(Timestamp::MAX)
    }
}

pub struct Export {
    table: Table,
    decimal: Decimal,
    times: Range<Timestamp>,
    /// Of the applications or entries that are still to be read.
    numbers: Range<i64>,
    has_begun: bool,
}

impl Export {
    pub async fn begin(
        office: &Office,
        table: Table,
        days: &Days,
        decimal: Decimal,
    ) -> Result<Self> {
        let times = days.times(office);
        let query = match table {
            Table::Cases => {
                sql("SELECT COALESCE(MIN(number), 1) AS first, COALESCE(MAX(number), 0) AS last
                 FROM applications WHERE opened_at >= $1 AND opened_at < $2")
            }
            _ => {
                sql("SELECT COALESCE(MIN(position), 1) AS first, COALESCE(MAX(position), 0) AS last
                 FROM ledger WHERE booked_at >= $1 AND booked_at < $2")
            }
        };
        let range = |row: &Row| Ok(row.get("first")?..row.get::<i64>("last")? + 1);
        let numbers = query.bind(times.start).bind(times.end).one(&office.database, range).await?;
        Ok(Self { table, decimal, times, numbers, has_begun: false })
    }

    /// The next piece of the file. No connection is held between pieces, however slow the reader.
    pub async fn next(&mut self, office: &Office) -> Result<Option<Vec<u8>>> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let names = match self.table {
                Table::Cases => CASE_COLUMNS,
                Table::Payments => entries::PAYMENT_COLUMNS,
                Table::Fees => entries::FEE_COLUMNS,
            };
            return self
                .write(BYTE_ORDER_MARK, vec![names.split(' ').map(text).collect()])
                .map(Some);
        }
        while !self.numbers.is_empty() {
            let rows = self.next_rows(office).await?;
            if !rows.is_empty() {
                return self.write("", rows).map(Some);
            }
        }
        Ok(None)
    }

    async fn next_rows(&mut self, office: &Office) -> lasthop_db::Result<Vec<Vec<Cell>>> {
        let first = self.numbers.start;
        self.numbers.start = self.numbers.end.min(first + ROWS_AT_A_TIME);
        if !matches!(self.table, Table::Cases) {
            let (of_fee_lines, positions) =
                (matches!(self.table, Table::Fees), first..self.numbers.start);
            return entries::rows(office, of_fee_lines, positions, &self.times).await;
        }
        let cells = |row: &Row| {
            Ok(case_row(office, Application::read(row)?, row.get::<i64>("pretend_payments")? > 0))
        };
        sql("SELECT *, (SELECT COUNT(*) FROM payments
                 WHERE application_id = id AND payments.state = 'succeeded' AND pretend = 1) AS pretend_payments
             FROM applications
             WHERE number >= $1 AND number < $2 AND opened_at >= $3 AND opened_at < $4 ORDER BY number")
            .bind(first)
            .bind(self.numbers.start)
            .bind(self.times.start)
            .bind(self.times.end)
            .all(&office.database, cells)
            .await
    }

    fn write(&self, opening: &str, rows: Vec<Vec<Cell>>) -> Result<Vec<u8>> {
        let (separator, point) =
            if self.decimal == Decimal::Point { (b',', ".") } else { (b';', ",") };
        let mut writer = WriterBuilder::new()
            .delimiter(separator)
            .terminator(Terminator::CRLF)
            // So that a spreadsheet which also splits at other signs finds no new cell in a text.
            .quote_style(QuoteStyle::NonNumeric)
            .from_writer(Vec::from(opening));
        for row in rows {
            writer.write_record(row.into_iter().map(|cell| match cell {
                Cell::Text(text) => harmless(&text),
                Cell::Number(figure) => figure.replace('.', point),
            }))?;
        }
        Ok(writer.into_inner()?)
    }
}

enum Cell {
    Text(String),
    Number(String),
}

fn text(value: impl Display) -> Cell {
    Cell::Text(value.to_string())
}

fn number(value: impl Display) -> Cell {
    Cell::Number(value.to_string())
}

/// On the town's clocks and with no offset, which is the form that spreadsheets take for a time.
fn time(office: &Office, time: Timestamp) -> Cell {
    text(office.local(time).strftime("%Y-%m-%d %H:%M:%S"))
}

fn case_row(office: &Office, application: Application, pretend: bool) -> Vec<Cell> {
    let (erased, currency) = (application.is_erased(), application.case.currency());
    let Application { case, plan, statement, .. } = &application;
    let stated = |fact: &Option<String>| text(fact.as_deref().unwrap_or_default());
    let amount = |cents: Option<Cents>| cents.map_or(text(""), |it| number(currency.figure(it)));
    let bill = case.bill().ok();
    vec![
        text(&application.reference),
        text(&application.id),
        text(case.status()),
        text(case.decision()),
        text(&application.permit_type),
        text(&application.permit),
        text(&application.parcel_id),
        text(&application.place),
        time(office, plan.starts_at),
        time(office, plan.ends_at),
        number(plan.setup_days),
        number(plan.takedown_days),
        number(plan.attendees),
        time(office, application.opened_at),
        case.deadline().map_or(text(""), |deadline| time(office, deadline)),
        text(&application.citizen),
        stated(&statement.holder),
        stated(&statement.purpose),
        stated(&statement.postal_address),
        text(case.detail().unwrap_or_default()),
        text(currency.code()),
        amount(bill.map(|bill| bill.total())),
        amount(bill.map(|bill| bill.deposit())),
        amount(Some(case.paid())),
        amount(bill.map(|_| case.due())),
        text(erased),
        text(pretend),
    ]
}

/// Other people's text must neither run as a formula nor steer a terminal.
fn harmless(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !"\t\r\n".contains(c), " ");
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}');
    let visible = text.trim_start_matches(is_blank);
    let indent = &text[..text.len() - visible.len()];
    if visible.starts_with(FORMULA_SIGNS) || indent.contains(['\t', '\r']) {
        format!("'{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn only_what_starts_like_a_formula_is_marked_as_text() {
        let formulas = ["=1", "+1", "-1", "@A1", "\tx", "\rx", " \tx", "  =1", "\n=1", "\u{a0}+1"];
        for formula in
            formulas.into_iter().chain(["＝1", "＋1", "－1", "\u{3000}＠1", "\u{feff}=1"])
        {
            assert_eq!(harmless(formula), format!("'{formula}"));
        }
        for plain in ["", "a=1", " Zoë", "1-1", "one\r\n-two"] {
            assert_eq!(harmless(plain), plain);
        }
        assert_eq!(harmless("\u{1b}=1"), "' =1");
    }
}
