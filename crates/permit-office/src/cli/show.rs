//! All that a clerk needs for a decision.

use anyhow::Result;
use lasthop_serve::process::{print, printable};
use serde_json::{Value, json};

use super::handles::Handles;
use crate::{cases::lookup, desk, model::ids::ApplicationRef};

pub async fn dossier(handles: &Handles, id: &ApplicationRef) -> Result<Value> {
    let Handles { database, cases, payments, .. } = handles;
    let application = payments.settle_now(lookup::named(database, id).await?).await?;
    Ok(desk::dossier(database, cases, payments, &application).await?)
}

pub fn print_outline(dossier: &Value) -> Result<()> {
    let text =
        |value: &Value| printable(&value.as_str().map_or_else(|| value.to_string(), String::from));
    let facts = "reference application_id citizen holder purpose postal_address permit place parcel_id starts_at \
        ends_at dates area_m2 claims attendees status change what_changes change_reason due pay_by decide_by decision detail notice currency pretend";
    for fact in
        facts.split(' ').filter(|&fact| !dossier[fact].is_null() && dossier[fact] != json!([]))
    {
        print(format_args!("{fact:<15} {}", text(&dossier[fact])))?;
    }
    for (list, columns) in [
        ("documents", &["/kind", "/screening/verdict", "/format", "/text"][..]),
        ("payments", &["/id", "/provider", "/method", "/amount_minor", "/state"]),
        ("refunds", &["/id", "/amount_minor", "/state"]),
        ("history", &["/at", "/actor", "/change", "/state"]),
    ] {
        print(format_args!("\n{list}"))?;
        for row in dossier[list].as_array().into_iter().flatten() {
            let cells: Vec<_> = columns
                .iter()
                .filter_map(|column| row.pointer(column).filter(|cell| !cell.is_null()))
                .map(text)
                .collect();
            print(format_args!("  {}", cells.join("  ")))?;
        }
    }
    Ok(())
}
