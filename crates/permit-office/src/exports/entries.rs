//! The ledger's rows. All but the words, which erasure takes, is the same whenever it is read.

use std::ops::Range;

use jiff::Timestamp;
use lasthop_db::{Result, Row, sql};
use permit_rules::{Cents, Currency};

use super::{Cell, number, text, time};
use crate::Office;

pub const PAYMENT_COLUMNS: &str = "reference application_id kind id created_at state currency amount moved \
    provider provider_reference refund_of entry value_date fees deposit unallocated pretend reverses booked_by reason";
pub const FEE_COLUMNS: &str = "reference application_id entry created_at bill_version kind description currency amount pretend";

pub async fn rows(
    office: &Office,
    of_fee_lines: bool,
    positions: Range<i64>,
    times: &Range<Timestamp>,
) -> Result<Vec<Vec<Cell>>> {
    let cells = if of_fee_lines { fee_row } else { payment_row };
    sql("SELECT l.*, reference, currency, provider, method, pretend, booked_by, words
         FROM ledger l JOIN applications a ON a.id = l.application_id JOIN payments p ON p.idempotency_key = l.payment
             LEFT JOIN ledger_notes n ON n.position = l.position
         WHERE CASE WHEN kind = 'fee_line' THEN 1 ELSE 0 END = $1
             AND l.position >= $2 AND l.position < $3 AND booked_at >= $4 AND booked_at < $5
         ORDER BY l.position")
        .bind(of_fee_lines)
.bind(positions.start)
.bind(positions.end)
.bind(times.start)
.bind(times.end)
.all(&office.database, |row| cells(office, row))
.await
}

fn column(row: &Row, name: &'static str) -> Result<Cell> {
    Ok(text(row.optional::<String>(name)?.unwrap_or_default()))
}

fn signed(row: &Row, minor: i64) -> Result<Cell> {
    let figure = row.parse::<Currency>("currency")?.figure(Cents(minor.abs()));
    Ok(number(format_args!("{}{figure}", if minor < 0 { "-" } else { "" })))
}

fn payment_row(office: &Office, row: &Row) -> Result<Vec<Cell>> {
    let (moved, fees, deposit): (i64, i64, i64) =
        (row.get("moved_minor")?, row.get("fees_minor")?, row.get("deposit_minor")?);
    let (payment, subject): (String, String) = (row.get("payment")?, row.get("subject")?);
    let (booked_at, kind) = (row.get("booked_at")?, row.get::<String>("kind")?);
    let is_about_the_case = matches!(&*kind, "allocation" | "settlement");
    let of_payment = |name| if is_about_the_case { Ok(text("")) } else { column(row, name) };
    // Any other `method` is a token that could be charged again.
    let is_a_transfer = row.get::<String>("provider")? == "transfer";
    let value_date: Option<String> = row.optional("value_date")?;
    Ok(vec![
        column(row, "reference")?,
        column(row, "application_id")?,
        text(kind),
        text(&subject),
        time(office, booked_at),
        column(row, "state")?,
        column(row, "currency")?,
        signed(row, row.get("amount_minor")?)?,
        signed(row, moved)?,
        of_payment("provider")?,
        of_payment(if is_a_transfer { "method" } else { "provider_reference" })?,
        if subject == payment { text("") } else { of_payment("payment")? },
        number(row.get::<i64>("position")?),
        text(value_date.unwrap_or_else(|| office.local(booked_at).date().to_string())),
        signed(row, fees)?,
        signed(row, deposit)?,
        signed(row, moved - fees - deposit)?,
        text(row.get::<bool>("pretend")?),
        row.optional::<i64>("reverses")?.map_or(text(""), number),
        column(row, "booked_by")?,
        column(row, "words")?,
    ])
}

fn fee_row(office: &Office, row: &Row) -> Result<Vec<Cell>> {
    Ok(vec![
        column(row, "reference")?,
        column(row, "application_id")?,
        number(row.get::<i64>("position")?),
        time(office, row.get("booked_at")?),
        column(row, "subject")?,
        column(row, "state")?,
        column(row, "words")?,
        column(row, "currency")?,
        signed(row, row.get("amount_minor")?)?,
        text(row.get::<bool>("pretend")?),
    ])
}
