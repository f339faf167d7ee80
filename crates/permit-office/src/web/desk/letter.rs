//! A decision on paper, for a citizen whom no notice has reached.

use std::sync::Arc;

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_db::Reader;
use lasthop_serve::problem::{Problem, Segment};
use permit_rules::{Cents, Statement};
use serde_json::{Value, json};

use super::case::Submitted;
use crate::{
    cases::lookup,
    model::{
        application::Application, ids::ApplicationRef, notice_status::NoticeStatus,
        payment::PaymentState,
    },
    store::payments,
    web::{access::visitors::AtTheDesk, links::back_to, state::DeskHandles, visit::Visit},
};

/// What the window of a DL envelope shows, at the letter's type size.
const WINDOW_LINES: usize = 7;
const WINDOW_CHARACTERS: usize = 36;

fn fits_the_window(statement: &Statement) -> bool {
    let lines = [&statement.holder, &statement.postal_address]
        .into_iter()
        .flatten()
        .flat_map(|it| it.lines());
    lines.map(|line| line.chars().count().div_ceil(WINDOW_CHARACTERS)).sum::<usize>()
        <= WINDOW_LINES
}

/// The total that the citizen has paid, and how much of that total is refunded.
async fn refunded(
    visit: &Visit,
    reader: &Reader,
    application: &Application,
) -> lasthop_db::Result<Value> {
    let payments = payments::of(reader, &application.id).await?;
    let taken = payments.iter().filter(|payment| payment.state == PaymentState::Succeeded);
    let (taken, case) =
        (Cents(taken.map(|payment| payment.amount_minor.0).sum()), &application.case);
    let show = |amount| visit.amount(case.currency().of(amount));
    Ok(json!(
        (taken > Cents::ZERO)
            .then(|| json!({"amount": show(taken - case.paid()), "of": show(taken)}))
    ))
}

/// A paper is in the citizen's language, or else the town's. Only the page's controls are in the
/// clerk's.
pub async fn for_the_citizen(
    handles: &DeskHandles,
    visit: &Visit,
    application: &Application,
) -> Result<Visit, Problem> {
    let chosen = handles.languages.of(&application.citizen).await.map_err(Problem::unavailable)?;
    Ok(visit.in_language(chosen.unwrap_or(handles.catalogue.town.language())))
}

pub async fn show(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ApplicationRef>,
) -> Result<Response, Problem> {
    let application = lookup::named(&handles.database, &id).await?;
    if !NoticeStatus::matters_to(&application) {
        return Ok(back_to(&visit.shared, &format!("/desk/{}", application.id)).into_response());
    }
    let theirs = for_the_citizen(&handles, &visit, &application).await?;
    let mut view =
        handles.views.whole(&theirs, &application).await.map_err(Problem::unavailable)?;
    view["fits_the_window"] = fits_the_window(&application.statement).into();
    view["refunded"] =
        refunded(&theirs, &handles.database, &application).await.map_err(Problem::unavailable)?;
    view["today"] = theirs.date(visit.shared.clock.now()).into();
    view["status_url"] = application.status_url(&visit.shared.public_url).into();
    view["their_language"] = theirs.language.into();
    view["is_unclaimed"] = application.is_unclaimed().into();
    Ok(visit.page(StatusCode::OK, "desk/letter.html", view))
}

pub async fn record(form: Submitted) -> Result<Response, Problem> {
    let printed = form.revision.ok_or_else(|| Problem::invalid("the revision is missing"))?;
    match form.handles.letters.record(&form.clerk, &form.id, printed).await {
        Ok(_) => Ok(back_to(&form.visit.shared, "/desk/unseen").into_response()),
        failed => form.answer(failed, json!({"form": "letter"}), ["desk-case.refused"; 2]).await,
    }
}
