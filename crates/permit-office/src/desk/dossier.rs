//! All that is stored of one application, as JSON.

use lasthop_db::{Reader, Result};
use serde_json::{Value, json};

use crate::{
    cases::Cases,
    model::{application::Application, history::Entry},
    payments::Payments,
    store::{self, documents, history, receipts, refunds},
};

pub async fn dossier(
    database: &Reader,
    cases: &Cases,
    payments: &Payments,
    application: &Application,
) -> Result<Value> {
    let mut dossier = json!(cases.report(application));
    dossier["citizen"] = json!(application.citizen);
    dossier["parcel_id"] = json!(application.parcel_id);
    dossier["holder"] = json!(application.statement.holder);
    dossier["purpose"] = json!(application.statement.purpose);
    dossier["postal_address"] = json!(application.statement.postal_address);
    dossier["setup_days"] = json!(application.plan.setup_days);
    dossier["takedown_days"] = json!(application.plan.takedown_days);
    dossier["attendees"] = json!(application.plan.attendees);
    dossier["claims"] = json!(application.plan.claims);
    dossier["bill"] = json!(application.case.bill().ok());
    dossier["documents"] = json!(documents::of(database, &application.id).await?);
    dossier["payments"] = json!(store::payments::of(database, &application.id).await?);
    dossier["refunds"] = json!(refunds::of(database, &application.id).await?);
    dossier["pretend"] = json!(payments.is_pretend(application).await?);
    dossier["currency"] = json!(application.case.currency());
    dossier["paid_minor"] = json!(application.case.paid());
    dossier["due_minor"] = json!(application.case.due());
    dossier["notice"] = json!(receipts::best_state(database, &application.id).await?);
    dossier["history"] = history::of(database, &application.id).await?.iter().map(step).collect();
    Ok(dossier)
}

fn step(entry: &Entry) -> Value {
    let mut step = json!(entry);
    if entry.is_on_behalf() {
        step["on_behalf"] = true.into();
    }
    step
}
