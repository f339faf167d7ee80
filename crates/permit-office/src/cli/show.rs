//! All that a clerk needs for a decision.

use anyhow::Result;
use lasthop_serve::process::{print, printable};
use serde_json::{Value, json};

use super::handles::Handles;
use crate::{
    cases::lookup,
    model::ids::ApplicationRef,
    store::{documents, history, payments, receipts, refunds},
};

pub async fn dossier(handles: &Handles, id: &ApplicationRef) -> Result<Value> {
    let database = &handles.database;
    let application = handles.payments.settle_now(lookup::named(database, id).await?).await?;
    let mut dossier = json!(handles.cases.report(&application));
    dossier["citizen"] = json!(application.citizen);
    dossier["parcel_id"] = json!(application.parcel_id);
    dossier["holder"] = json!(application.statement.holder);
    dossier["purpose"] = json!(application.statement.purpose);
    dossier["postal_address"] = json!(application.statement.postal_address);
    dossier["setup_days"] = json!(application.plan.setup_days);
    dossier["takedown_days"] = json!(application.plan.takedown_days);
    dossier["attendees"] = json!(application.plan.attendees);
    dossier["bill"] = json!(application.case.bill().ok());
    dossier["documents"] = json!(documents::of(database, &application.id).await?);
    dossier["payments"] = json!(payments::of(database, &application.id).await?);
    dossier["refunds"] = json!(refunds::of(database, &application.id).await?);
    dossier["pretend"] = json!(handles.payments.is_pretend(&application).await?);
    dossier["currency"] = json!(application.case.currency());
    dossier["paid_minor"] = json!(application.case.paid());
    dossier["due_minor"] = json!(application.case.due());
    dossier["notice"] = json!(receipts::best_state(database, &application.id).await?);
    dossier["history"] = json!(history::of(database, &application.id).await?);
    Ok(dossier)
}

pub fn print_outline(dossier: &Value) -> Result<()> {
    let text =
        |value: &Value| printable(&value.as_str().map_or_else(|| value.to_string(), String::from));
    let facts = "reference application_id citizen holder purpose postal_address permit place parcel_id starts_at \
        ends_at attendees status pay_by decide_by decision detail notice currency pretend";
    for fact in facts.split(' ').filter(|&fact| !dossier[fact].is_null()) {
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
