//! The list of bookings that clash, and the form that cancels them.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::{
    problem::{Problem, Segment},
    public_url::escape,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::bookings::booking;
use crate::{
    model::{
        application::Application,
        cancellation::{Choice, Loss, reason_given},
        error::Error,
        ids::BookingId,
    },
    store::{applications, bookings},
    web::{
        access::visitors::AtTheDesk, links::link, problems::unless_refused, state::DeskHandles,
        visit::Visit,
    },
};

const MOST_PAIRS_LISTED: usize = 200;

#[derive(Deserialize)]
pub struct Done {
    /// The id of an application that has just been cancelled.
    cancelled: Option<String>,
}

pub async fn list(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(done): Query<Done>,
) -> Result<Response, Problem> {
    let view = listed(&handles, &visit, done).await.map_err(Problem::unavailable)?;
    Ok(visit.page(StatusCode::OK, "desk/clashes.html", view))
}

async fn listed(
    handles: &DeskHandles,
    visit: &Visit,
    Done { cancelled }: Done,
) -> lasthop_db::Result<Value> {
    let (database, now) = (&handles.database, visit.shared.clock.now());
    let all = bookings::clashes(database, now).await?;
    let mut pairs = Vec::new();
    for clash in all.iter().take(MOST_PAIRS_LISTED) {
        pairs.extend(
            clash.parts(database, now).await?.map(|pair| pair.map(|it| booking(visit, &it))),
        );
    }
    let closures = handles.calendar.closures_with_holds().await?;
    let closures = Value::from_iter(closures.iter().map(|(closure, holds)| {
        let holds = Value::from_iter(holds.iter().map(|hold| booking(visit, hold)));
        json!({"closure": booking(visit, closure), "holds": holds})
    }));
    let cancelled = applications::find(database, &cancelled.unwrap_or_default().into()).await?;
    Ok(json!({
        "pairs": pairs,
        "has_more": all.len() > MOST_PAIRS_LISTED,
        "closures": closures,
        "told": cancelled.as_ref().and_then(reason_given),
    }))
}

pub async fn offer(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<BookingId>,
) -> Result<Response, Problem> {
    let view = form(&handles, &visit, &id, None).await?;
    Ok(visit.page(StatusCode::OK, "desk/cancel-bookings.html", view))
}

pub async fn cancel(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<BookingId>,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let all = |name: &str| {
        Vec::from_iter(fields.iter().filter(|(key, _)| key == name).map(|(_, value)| &**value))
    };
    let (ticked, shown) = (all("cancel"), all("shown").concat());
    let reason = all("reason").concat().replace("\r\n", "\n");
    let application_ids = ticked.iter().map(|&id| id.into()).collect();
    let choice = Choice { shown: &shown, application_ids, reason: &reason };
    let (status, error, reasons) = match handles.calendar.cancel_holds(&clerk, &id, choice).await {
        Ok(()) => {
            let first = escape(ticked[0]);
            let list = link(&visit.shared, &format!("/desk/clashes?cancelled={first}"));
            return Ok(Redirect::to(&list).into_response());
        }
        Err(Error::Stale) => (StatusCode::CONFLICT, "cancelling.changed", Vec::new()),
        Err(Error::Invalid(it)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, "cancelling.wrong", visit.reasons(&it))
        }
        Err(Error::Refused(it)) => (StatusCode::CONFLICT, "cancelling.wrong", visit.reasons(&it)),
        Err(error) => return Err(error.into()),
    };
    let mut view = form(&handles, &visit, &id, Some(&ticked)).await?;
    (view["error"], view["reasons"], view["typed"]) = (error.into(), reasons.into(), json!(reason));
    Ok(visit.page(status, "desk/cancel-bookings.html", view))
}

/// At first every booking is ticked. When the form comes back, the clerk's ticks stay, and a new
/// booking is not ticked.
async fn form(
    handles: &DeskHandles,
    visit: &Visit,
    id: &BookingId,
    ticked: Option<&[&str]>,
) -> Result<Value, Problem> {
    let Some(offer) = unless_refused(handles.calendar.offer_to_cancel(id).await)? else {
        return Ok(json!({"standing": null, "bookings": [], "error": null, "typed": ""}));
    };
    let row = |loss @ Loss { application, occasions, refund }: &Loss| {
        let Application { id, reference, place, plan, case, .. } = application;
        json!({
            "id": id,
            "reference": reference,
            "permit": application.title(&handles.catalogue, visit.language()),
            "place": place,
            "from": visit.date_and_time(plan.starts_at()),
            "until": visit.date_and_time(plan.ends_at()),
            "is_whole": loss.is_whole(),
            "dates": Value::from_iter(occasions.iter().map(|it| visit.period(*it))),
            "refund": visit.amount(case.currency().of(*refund)),
            "ticked": ticked.is_none_or(|ticked| ticked.contains(&id.as_str())),
        })
    };
    Ok(json!({
        "standing": booking(visit, &offer.stays),
        "bookings": Value::from_iter(offer.losses.iter().map(row)),
        "shown": offer.fingerprint(),
        "error": null,
        "typed": "",
    }))
}
