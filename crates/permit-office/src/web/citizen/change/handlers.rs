//! Shows the form, then what the change would cost, and makes it once that is confirmed.

use std::sync::Arc;

use axum::{
    Form, Router,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use lasthop_serve::problem::Problem;
use permit_rules::{Cents, Period, refusal};
use serde_json::{Value, json};

use super::form::Fields;
use crate::{
    model::{
        application::Application,
        error::Error,
        place_search::Search,
        proposal::{ChangeRequest, Proposal, Shown},
    },
    web::{
        access::visitors::Own,
        links::back_to,
        problems::explained,
        state::{CitizenHandles, Web},
        views,
        visit::Visit,
    },
};

const MOST_PLACES: usize = 10;

pub fn routes() -> Router<Web> {
    Router::new()
        .route("/applications/{id}/change", get(ask).post(answer))
        .route("/applications/{id}/keep", post(take_back))
        .route("/desk/{id}/change", get(ask).post(answer))
        .route("/desk/{id}/keep", post(take_back))
}

async fn ask(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    if !application.is_changeable(visit.shared.clock.now()) {
        return Ok(back(&visit, &application).into_response());
    }
    let fields = Fields::of(application.in_hand().0, &handles.catalogue.town);
    form(&handles, &visit, &application, &fields, (StatusCode::OK, Vec::new())).await
}

async fn answer(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let (fields, now) = (Fields(fields), visit.shared.clock.now());
    let is_looking = fields.get("q").is_some() && fields.get("parcel_id").is_none();
    if is_looking || fields.get("edit").is_some() {
        return form(&handles, &visit, &application, &fields, (StatusCode::OK, Vec::new())).await;
    }
    let request = fields.request(application.in_hand().0, &handles.catalogue.town, now);
    let number = |name| fields.get(name).and_then(|typed| typed.parse().ok());
    let shown = Shown { revision: number("revision"), total: number("total_minor").map(Cents) };
    let outcome = async {
        if shown.total.is_some() {
            handles.changes.request(&citizen, &application.id, &request, shown).await?;
            return Ok(back(&visit, &application).into_response());
        }
        let proposal = match request == ChangeRequest::default() {
            true => None,
            false => handles.changes.preview(&citizen, &application, &request).await?,
        };
        let proposal = proposal.ok_or_else(|| Error::Invalid(refusal!("refusal.no-difference")))?;
        let mut view = confirmation(&handles, &visit, &application, &proposal);
        view["typed"] = fields.view();
        Ok(visit.page(StatusCode::OK, "change/confirm.html", view))
    };
    match outcome.await {
        Ok(response) => Ok(response),
        Err(error) => {
            form(&handles, &visit, &application, &fields, explained(&visit, error)?).await
        }
    }
}

async fn take_back(
    State(handles): State<Arc<CitizenHandles>>,
    visit: Visit,
    Own(citizen, application): Own,
) -> Result<Redirect, Problem> {
    handles.changes.take_back(&citizen, &application.id).await?;
    Ok(back(&visit, &application))
}

async fn form(
    handles: &CitizenHandles,
    visit: &Visit,
    application: &Application,
    fields: &Fields,
    (status, reasons): (StatusCode, Vec<String>),
) -> Result<Response, Problem> {
    let (plan, town, now) =
        (application.in_hand().0, &handles.catalogue.town, visit.shared.clock.now());
    let mut view = views::headline(visit, &handles.catalogue, application);
    let to_come = plan.occasions().filter(|it| plan.is_repeated() && it.starts_at > now);
    view["occasions"] = to_come.map(|it: Period| json!([it.day(town), visit.period(it)])).collect();
    if let Some(query) = fields.get("q") {
        let found = handles.places.search(None, &Search::by_name(query, MOST_PLACES)).await?;
        view["places"] = found.iter().map(|it| views::place(visit, it)).collect();
    }
    (view["has_area"], view["has_people"]) =
        (plan.area.is_some().into(), (plan.attendees > 0).into());
    (view["typed"], view["error"]) = (fields.view(), (!reasons.is_empty()).into());
    view["reasons"] = reasons.into();
    Ok(visit.page(status, "change/ask.html", view))
}

fn confirmation(
    handles: &CitizenHandles,
    visit: &Visit,
    application: &Application,
    Proposal { difference, case, .. }: &Proposal,
) -> Value {
    let (bill, paid) = (case.quote(), application.case.paid());
    let if_any =
        |amount: Cents| (amount > Cents::ZERO).then(|| visit.amount(bill.currency.of(amount)));
    let mut view = views::headline(visit, &handles.catalogue, application);
    view["changes"] = difference.worded(&handles.catalogue.town, visit.language()).into();
    (view["bill"], view["total_minor"]) = (views::bill(visit, bill), json!(bill.total()));
    (view["more"], view["refund"]) =
        (json!(if_any(case.due())), json!(if_any(paid - bill.total())));
    view["needs_a_clerk"] = case.has_an_undecided_change().into();
    view["pretend"] = handles.payments.settings().is_pretend().into();
    view
}

fn back(visit: &Visit, application: &Application) -> Redirect {
    back_to(&visit.shared, &visit.path_of(application))
}
