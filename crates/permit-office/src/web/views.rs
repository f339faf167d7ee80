//! An application as the templates see it.

use std::sync::Arc;

use lasthop_db::{Database, Result};
use lasthop_serve::public_url::escape;
use permit_rules::{Bill, BillLine, Case, Catalogue, Cents, DocumentKind, Ruling};
use serde_json::{Value, json};

use super::visit::Visit;
use crate::{
    cases::{
        closures,
        money::{is_being_confirmed, shortfall},
        queue,
    },
    feed::Tickets,
    model::{
        amendment::Amendment,
        application::Application,
        booking::Booking,
        discrepancy::Discrepancy,
        document::ANSWER,
        history::{Change, Entry},
        payment::{PaymentState, Provider},
        place_search::Found,
        refund::RefundState,
        stage::Stage,
    },
    payments::Payments,
    store::{discrepancies, documents, history, payments, refunds},
};

/// Reads what a page shows of a case, for the citizen and for the desk alike.
#[derive(Clone)]
pub struct CaseViews {
    database: Arc<Database>,
    catalogue: Arc<Catalogue>,
    payments: Payments,
    tickets: Tickets,
}

impl CaseViews {
    pub fn new(
        database: Arc<Database>,
        catalogue: Arc<Catalogue>,
        payments: Payments,
        tickets: Tickets,
    ) -> Self {
        Self { database, catalogue, payments, tickets }
    }

    /// The [`headline`], with the decision and the bill.
    pub async fn summary(&self, visit: &Visit, application: &Application) -> Result<Value> {
        let case = &application.case;
        let currency = case.currency();
        let if_any =
            |amount: Cents| (amount > Cents::ZERO).then(|| visit.amount(currency.of(amount)));
        let missing = shortfall(&self.database, application).await?;
        let bill = |bill: &Bill| {
            let mut view = self::bill(visit, bill);
            view["packed_lines"] = hex::encode(json!(bill.lines).to_string()).into();
            view["deposit_held"] = json!(if_any(case.deposit_held()));
            view["paid"] = json!(if_any(case.paid() - missing));
            (view["missing"], view["due"]) = (json!(if_any(missing)), json!(if_any(case.due())));
            view
        };
        let (town, language) = (&self.catalogue.town, visit.language());
        let mut view = headline(visit, &self.catalogue, application);
        if is_being_confirmed(&self.database, application).await? {
            view["stage"] = "Confirming".into();
        }
        let closures = closures::on(&self.database, application, town).await?;
        let closure = |Booking { id, period, .. }: &Booking| json!({"id": id, "from": visit.date_and_time(period.starts_at), "until": visit.date_and_time(period.ends_at)});
        view["closures"] = closures.all.iter().filter(|_| closures.is_whole).map(closure).collect();
        let closed = closures.occasions.iter().filter(|_| !closures.is_whole);
        view["closed_dates"] = closed.map(|it| visit.period(*it)).collect();
        view["amendment"] =
            json!(application.amendment.as_ref().map(|it| amendment(visit, it, case)));
        view["has_receipt"] = (application.paid_bill().is_some() && missing == Cents::ZERO).into();
        view["can_change"] = application.is_changeable(visit.shared.clock.now()).into();
        view["detail"] =
            json!(case.detail().map(|it| Ruling::translate_detail(it, town, language)));
        view["appeal"] = json!(
            case.ruling().and_then(Ruling::appeal).map(|it| town.appeal.translate(it, language))
        );
        view["bill"] = json!(case.bill().ok().map(bill));
        view["sandbox"] = self.payments.settings().is_pretend().into();
        view["pretend"] = self.payments.is_pretend(application).await?.into();
        view["told"] = json!(queue::notice_status(&self.database, application).await?);
        view["can_notify"] = self.tickets.notify_url(application).is_some().into();
        view["can_withdraw"] =
            application.as_withdrawn(&self.catalogue.town, visit.shared.clock.now()).is_ok().into();
        Ok(view)
    }

    /// The summary, with the application's documents, money and history.
    pub async fn whole(&self, visit: &Visit, application: &Application) -> Result<Value> {
        let case = &application.case;
        let mut view = self.summary(visit, application).await?;

        let plan = &application.plan;
        view["dates"] =
            plan.occasions().filter(|_| plan.is_repeated()).map(|it| visit.period(it)).collect();
        let claim = |id: &String| json!([id, self.catalogue.claim_title(id, visit.language())]);
        view["claims"] = plan.claims.iter().map(claim).collect();

        let filed = documents::of(&self.database, &application.id).await?;
        let mut kinds = Vec::from_iter(case.checklist());
        for document in &filed {
            kinds.extend(Some(&document.kind).filter(|kind| !kinds.contains(kind)));
        }
        let of_kind = |kind: &DocumentKind| {
            json!({
                "kind": kind,
                "kind_in_a_link": escape(&kind.to_string()),
                "title": self.catalogue.document_title(kind, visit.language()),
                "missing": case.missing().contains(kind),
                "needs_file": self.catalogue.needs_file(kind),
                "filed": Vec::from_iter(filed.iter().filter(|document| document.kind == *kind)),
                "is_answer": *kind == ANSWER.into(),
            })
        };
        view["documents"] = kinds.into_iter().map(of_kind).collect();

        view["money"] = self.money(visit, application).await?;
        let discrepancies = discrepancies::of(&self.database, &application.id).await?;
        view["discrepancies"] = discrepancies.iter().map(|it| discrepancy(visit, it)).collect();

        let mut entries = history::of(&self.database, &application.id).await?;
        entries.sort_by_key(|entry| entry.at);
        view["history"] =
            entries.iter().map(|entry| happening(visit, application, entry)).collect();
        Ok(view)
    }

    /// The application's payments and refunds, the oldest first.
    async fn money(&self, visit: &Visit, application: &Application) -> Result<Value> {
        let (database, currency) = (&self.database, application.case.currency());
        let (payments, mut rows) = (payments::of(database, &application.id).await?, Vec::new());
        for payment in payments.iter().filter(|it| it.state != PaymentState::Cancelled) {
            let is_a_line = payment.provider == Provider::Transfer && !application.is_erased();
            let row = json!({
                "what": format!("payment-{}", payment.state),
                "by": if payment.pretend { Provider::Sandbox } else { payment.provider },
                "statement": is_a_line.then_some(&payment.method),
                "reversible": payment.is_reversible(),
                "may_have_been_sent": false,
            });
            rows.push((payment.created_at, payment.key.to_string(), payment.amount_minor, row));
        }
        for refund in refunds::of(database, &application.id).await? {
            let is_pretend = payments.iter().any(|it| it.key == refund.payment && it.pretend);
            let row = json!({
                "what": format!("refund-{}", refund.state),
                "by": is_pretend.then_some(Provider::Sandbox),
                "statement": null,
                "reversible": refund.state == RefundState::Repaid,
                "may_have_been_sent": payments.iter().any(|it| refund.may_have_been_sent(it)),
            });
            rows.push((refund.created_at, refund.key.to_string(), refund.amount_minor, row));
        }
        rows.sort_by_key(|(at, ..)| *at);
        let complete = |(at, id, amount, mut row): (_, String, _, Value)| {
            (row["id"], row["amount"]) = (id.into(), visit.amount(currency.of(amount)).into());
            row["when"] = visit.date_and_time(at).into();
            row
        };
        Ok(rows.into_iter().map(complete).collect())
    }
}

/// The part of the view that needs no query.
pub fn headline(visit: &Visit, catalogue: &Catalogue, application: &Application) -> Value {
    let (case, now) = (&application.case, visit.shared.clock.now());
    let stage = Stage::of(case);
    json!({
        "id": application.id,
        "path": visit.path_of(application),
        "reference": application.reference,
        "revision": application.revision,
        "permit": application.title(catalogue, visit.language()),
        "place": application.place,
        "statement": application.statement,
        "erased": application.is_erased(),
        "day": visit.date(application.plan.starts_at()),
        "starts": visit.date_and_time(application.plan.starts_at()),
        "ends": visit.date_and_time(application.plan.first().ends_at),
        "series": application.plan.series(&catalogue.town).map(|it| it.for_a_person(visit.language())),
        "area": application.plan.area.map(|area| area.written(visit.language())),
        "is_changing": case.is_changing(),
        "attendees": application.plan.attendees,
        "setup_days": application.plan.setup_days,
        "takedown_days": application.plan.takedown_days,
        "stage": stage,
        "turn": stage.turn(),
        "has_begun": application.has_begun(visit.shared.clock.town(), now),
        "is_over": application.plan.ends_at() <= now,
        "is_reopened": case.is_just_reopened() && !case.status().is_finished(),
        "is_cancelled": case.is_cancelled(),
        "is_complete": case.is_complete(),
        "are_fees_changed": case.bill_version() > 1 && !case.was_reopened(),
        "are_fees_the_clerks": case.quote().reason.is_some(),
        "may_appeal": case.ruling().and_then(Ruling::appeal_by).is_some_and(|time| now <= time),
        "deadline": case.deadline().map(|time| visit.date(time)),
        "deadline_time": case.deadline().map(|time| visit.date_and_time(time)),
        "overdue": case.deadline().is_some_and(|time| time < now),
        "respond_by": case.ruling().and_then(Ruling::respond_by).map(|time| visit.date(time)),
        "appeal_by": case.ruling().and_then(Ruling::appeal_by).map(|time| visit.date(time)),
    })
}

/// What a bill says before anything is paid.
pub fn bill(visit: &Visit, bill: &Bill) -> Value {
    let written = |amount| visit.amount(bill.currency.of(amount));
    let line = |line: &BillLine| {
        json!({
            "text": line.worded(bill.currency, visit.language()),
            "description": line.description,
            "amount": written(line.amount),
            "figure": bill.currency.figure(line.amount),
            "kind": line.kind,
        })
    };
    json!({
        "version": bill.version,
        "lines": Value::from_iter(bill.lines.iter().map(line)),
        "total": written(bill.total()),
        "deposit": (bill.deposit() > Cents::ZERO).then(|| written(bill.deposit())),
        "refunds": bill.refunds,
    })
}

fn amendment(visit: &Visit, amendment: &Amendment, case: &Case) -> Value {
    json!({
        "state": amendment.state(case),
        "changes": amendment.difference.worded(visit.shared.clock.town(), visit.language()),
        "reason": amendment.reason,
        "is_approved": case.is_change_approved(),
        "lapses": case.change_lapses_at().map(|time| visit.date_and_time(time)),
    })
}

pub fn place(visit: &Visit, Found { parcel, address, eligible, .. }: &Found) -> Value {
    json!({
        "id": parcel.parcel_id,
        "name": parcel.name,
        "address": address,
        "area": visit.area(parcel.area_m2),
        "is_eligible": eligible,
        "is_retired": parcel.retired,
    })
}

pub fn discrepancy(visit: &Visit, discrepancy: &Discrepancy) -> Value {
    let mut view = json!(discrepancy);
    view["amount"] = visit.amount(discrepancy.currency.of(discrepancy.amount_minor)).into();
    view
}

fn happening(visit: &Visit, application: &Application, entry: &Entry) -> Value {
    let stored = json!(entry);
    let amount = |field: &str| {
        let amount = stored[field].as_i64().map(Cents).filter(|amount| *amount > Cents::ZERO);
        amount.map(|amount| visit.amount(application.case.currency().of(amount)))
    };
    let words = [&stored["detail"], &stored["reason"], &stored["bill"]["reason"]];
    let changes = match &entry.change {
        Change::PlanChanged { difference } | Change::NewPlanAsked { difference } => {
            difference.worded(visit.shared.clock.town(), visit.language())
        }
        Change::DatesCancelled { occasions, .. } => {
            occasions.iter().map(|it| visit.period(*it)).collect()
        }
        _ => Vec::new(),
    };
    json!({
        "changes": changes,
        "when": visit.date_and_time(entry.at),
        "actor": visit.actor(stored["actor"].as_str().unwrap_or_default()),
        "amount": amount("amount_minor"),
        "kept": amount("kept_minor"),
        "words": words.into_iter().find_map(Value::as_str).map(|it| Ruling::translate_detail(it, visit.shared.clock.town(), visit.language())),
        "is_on_behalf": entry.is_on_behalf(),
        "entry": stored,
    })
}
