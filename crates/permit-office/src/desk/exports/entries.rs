//! The ledger's rows. Each is the same whenever it is read, but for the words, which erasure takes.

use permit_rules::{Cents, Currency, Town};

use super::cells::{Cell, number, text, time};
use crate::{
    model::{ledger::EntryKind, payment::Provider},
    store::exports::EntryRow,
};

pub const PAYMENT_COLUMNS: &str = "reference application_id kind id created_at state currency amount moved \
    provider provider_reference refund_of entry value_date fees deposit unallocated pretend reverses booked_by reason";
pub const FEE_COLUMNS: &str = "reference application_id entry created_at bill_version kind description currency amount pretend";

pub fn payment_row(town: &Town, row: EntryRow) -> Vec<Cell> {
    let amount = |minor| signed(row.currency, minor);
    let is_about_the_case = matches!(row.kind, EntryKind::Allocation | EntryKind::Settlement);
    let of_payment = |value: &str| text(if is_about_the_case { "" } else { value });
    let provider_reference = match row.provider {
        // Any other `method` is a token that could be charged again.
        Provider::Transfer => &row.method,
        _ => row.provider_reference.as_deref().unwrap_or_default(),
    };
    let payment = row.payment.as_str();
    vec![
        text(&row.reference),
        text(&row.application_id),
        text(row.kind),
        text(&row.subject),
        time(town, row.booked_at),
        text(&row.state),
        text(row.currency.code()),
        amount(row.amount_minor),
        amount(row.moved_minor),
        of_payment(&row.provider.to_string()),
        of_payment(provider_reference),
        of_payment(if row.subject == payment { "" } else { payment }),
        number(row.position),
        row.value_date.map_or_else(|| text(town.local(row.booked_at).date()), text),
        amount(row.split.fees),
        amount(row.split.deposit),
        amount(row.moved_minor - row.split.fees - row.split.deposit),
        text(row.pretend),
        row.reverses.map_or(text(""), number),
        text(row.booked_by.unwrap_or_default()),
        text(row.words.unwrap_or_default()),
    ]
}

pub fn fee_row(town: &Town, row: EntryRow) -> Vec<Cell> {
    vec![
        text(row.reference),
        text(row.application_id),
        number(row.position),
        time(town, row.booked_at),
        text(row.subject),
        text(row.state),
        text(row.words.unwrap_or_default()),
        text(row.currency.code()),
        signed(row.currency, row.amount_minor),
        text(row.pretend),
    ]
}

fn signed(currency: Currency, minor: i64) -> Cell {
    number(currency.figure(Cents(minor)))
}
