//! An application as the templates see it.

use lasthop_db::Result;
use permit_rules::{Bill, BillLine, Cents, Decision, LineKind, Ruling};
use serde_json::{Value, json};

use super::Visit;
use crate::{
    applications::Application,
    documents, history,
    payments::{self, PaymentState, Provider, refunds},
    receipts,
};

/// Enough for a list.
pub async fn summary(visit: &Visit, application: &Application) -> Result<Value> {
    let (office, language, case) = (&visit.web.office, visit.language(), &application.case);
    let date = |time| language.date(office.local(time));
    let date_and_time = |time| language.date_and_time(office.local(time));
    let told = receipts::standing(&office.database, application).await?;
    let told = told.map_or("nobody".into(), |state| state.to_string());
    let stage = match case.decision() {
        Decision::MoreInfo => "MoreInfo".into(),
        _ if payments::is_being_confirmed(&office.database, application).await? => {
            "Confirming".into()
        }
        _ => case.status().to_string(),
    };
    let currency = case.currency();
    let line = |BillLine { description, amount, kind }: &BillLine| json!({"description": description, "amount": currency.show(*amount), "figure": currency.figure(*amount), "refundable": *kind != LineKind::Kept});
    let bill = |bill: &Bill| {
        json!({
            "version": bill.version,
            "lines": Value::from_iter(bill.lines.iter().map(line)),
            "total": currency.show(bill.total()),
            "paid": (case.paid() > Cents::ZERO).then(|| currency.show(case.paid())),
            "due": (case.due() > Cents::ZERO).then(|| currency.show(case.due())),
            "refunds": bill.refunds,
        })
    };
    Ok(json!({
        "id": application.id,
        "path": application.path(),
        "reference": application.reference,
        "permit": application.permit,
        "place": application.place,
        "starts": date_and_time(application.plan.starts_at),
        "ends": date_and_time(application.plan.ends_at),
        "attendees": application.plan.attendees,
        "stage": stage,
        "detail": case.detail(),
        "respond_by": case.ruling().and_then(Ruling::respond_by).map(date),
        "appeal_by": case.ruling().and_then(Ruling::appeal_by).map(date),
        "bill": case.bill().ok().map(bill),
        "sandbox": office.settings.payments.provider == Provider::Sandbox,
        "told": (case.decision() != Decision::Pending).then_some(told),
        "can_notify": office.notify_url(application).is_some(),
        "can_withdraw": office.as_withdrawn(application).is_ok(),
    }))
}

/// With its documents, its money and its history.
pub async fn whole(visit: &Visit, application: &Application) -> Result<Value> {
    let (office, case) = (&visit.web.office, &application.case);
    let when = |time| visit.language().date_and_time(office.local(time));
    let mut view = summary(visit, application).await?;

    let filed = documents::of(&office.database, application).await?;
    let mut kinds = Vec::from_iter(case.checklist());
    for document in &filed {
        kinds.extend(Some(&document.kind).filter(|kind| !kinds.contains(kind)));
    }
    let of_kind = |kind| {
        json!({
            "kind": kind,
            "title": office.catalogue.document_title(kind),
            "missing": case.missing().contains(kind),
            "needs_file": office.catalogue.needs_file(kind),
            "filed": Vec::from_iter(filed.iter().rev().filter(|document| document.kind == *kind)),
        })
    };
    view["documents"] = kinds.into_iter().map(of_kind).collect();

    let mut money = Vec::new();
    for payment in payments::of(&office.database, application).await? {
        if payment.state != PaymentState::Cancelled {
            let (what, amount) =
                (format!("payment-{}", payment.state), case.currency().show(payment.amount_minor));
            let row = json!({"what": what, "amount": amount, "by": payment.provider, "when": when(payment.created_at)});
            money.push((payment.created_at, row));
        }
    }
    for refund in refunds::of(&office.database, application).await? {
        let (what, amount) =
            (format!("refund-{}", refund.state), case.currency().show(refund.amount_minor));
        let row = json!({"what": what, "amount": amount, "by": null, "when": when(refund.created_at), "id": refund.key});
        money.push((refund.created_at, row));
    }
    money.sort_by_key(|(at, _)| *at);
    view["money"] = money.into_iter().map(|(_, row)| row).collect();

    let entries = history::of(&office.database, application).await?;
    view["history"] =
        entries.iter().map(|entry| json!({"entry": entry, "when": when(entry.at)})).collect();
    Ok(view)
}
