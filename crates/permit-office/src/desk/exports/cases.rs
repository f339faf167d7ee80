//! One row for each application.

use permit_rules::{Cents, Town};

use super::cells::{Cell, number, text, time};
use crate::{model::application::Application, store::exports::CaseRow};

pub const CASE_COLUMNS: &str = "reference application_id status decision permit_type permit parcel_id \
    place starts_at ends_at setup_days takedown_days attendees opened_at deadline citizen holder \
    purpose postal_address detail currency total deposit paid due erased pretend \
    area_m2 occasions last_ends_at claims vat";

pub fn case_row(town: &Town, CaseRow { application, pretend_payments }: CaseRow) -> Vec<Cell> {
    let (erased, currency) = (application.is_erased(), application.case.currency());
    let Application { case, plan, statement, .. } = &application;
    let stated = |fact: &Option<String>| text(fact.as_deref().unwrap_or_default());
    let amount = |cents: Option<Cents>| cents.map_or(text(""), |it| number(currency.figure(it)));
    let (bill, shown) = (case.bill().ok(), case.as_it_stands());
    vec![
        text(&application.reference),
        text(&application.id),
        text(shown.status()),
        text(shown.decision()),
        text(&application.permit_type),
        text(&application.permit),
        text(&application.parcel_id),
        text(&application.place),
        time(town, plan.starts_at()),
        time(town, plan.first().ends_at),
        number(plan.setup_days),
        number(plan.takedown_days),
        number(plan.attendees),
        time(town, application.opened_at),
        case.deadline().map_or(text(""), |deadline| time(town, deadline)),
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
        text(pretend_payments > 0),
        plan.area.map_or(text(""), |area| number(area.m2())),
        number(plan.occasions().count()),
        time(town, plan.ends_at()),
        text(plan.claims.join(" ")),
        amount(bill.map(|bill| bill.vat().iter().map(|(vat, _)| vat.amount).sum())),
    ]
}
