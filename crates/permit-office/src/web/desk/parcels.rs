//! Finding a parcel, and the parcel's page, with its calendar and its closures.

use std::{collections::HashSet, slice, sync::Arc};

use axum::{
    Form, Router,
    extract::{Query, State},
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use jiff::civil::Date;
use lasthop_serve::problem::{Problem, Segment};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    bookings::{self, parcel_path},
    clashes, months,
};
use crate::{
    cases::holds,
    model::{
        error::Error,
        ids::{BookingId, ParcelId},
        typed::moment,
    },
    store,
    web::{
        access::visitors::AtTheDesk,
        links::link,
        problems::unless_refused,
        state::{DeskHandles, Web},
        views,
        visit::Visit,
    },
};

const MOST_FOUND: usize = 25;
const MOST_HOLDS_LISTED: usize = 500;

pub fn routes() -> Router<Web> {
    Router::new()
        .route("/desk/parcels", get(search))
        .route("/desk/parcels/{id}", get(show).post(close))
        .route("/desk/parcels/{id}/lift", post(lift))
        .route("/desk/parcels/{id}/retire", post(retire))
        .route("/desk/clashes", get(clashes::list))
        .route("/desk/clashes/{id}", get(clashes::offer).post(clashes::cancel))
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

pub async fn search(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(Search { q }): Query<Search>,
) -> Result<Response, Problem> {
    let found = handles.places.search_by_name(&q, MOST_FOUND).await?;
    let found = Value::from_iter(found.iter().map(|it| {
        let mut place = views::place(&visit, it);
        place["path"] = parcel_path(&it.parcel.parcel_id).into();
        place
    }));
    let view = json!({"q": q, "parcels": found, "most": MOST_FOUND});
    Ok(visit.page(StatusCode::OK, "desk/parcels.html", view))
}

#[derive(Deserialize)]
pub struct Shown {
    from: Option<Date>,
}

pub async fn show(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Query(Shown { from }): Query<Shown>,
) -> Result<Response, Problem> {
    Ok(visit.page(StatusCode::OK, "desk/parcel.html", page(&handles, &visit, &id, from).await?))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Closure {
    from: String,
    from_time: String,
    until: String,
    until_time: String,
    reason: String,
}

pub async fn close(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Form(typed): Form<Closure>,
) -> Result<Response, Problem> {
    let from = moment(&typed.from, &typed.from_time);
    let until = moment(&typed.until, &typed.until_time);
    let closing = handles.calendar.close(&clerk, &id, &from, &until, &typed.reason).await;
    let (status, refusal) = match closing {
        Ok(_) => return Ok(Redirect::to(&link(&visit.shared, &parcel_path(&id))).into_response()),
        Err(Error::Invalid(refusal)) => (StatusCode::UNPROCESSABLE_ENTITY, refusal),
        Err(Error::Refused(refusal)) => (StatusCode::CONFLICT, refusal),
        Err(error) => return Err(error.into()),
    };
    let mut view = page(&handles, &visit, &id, None).await?;
    (view["error"], view["reasons"]) = ("closure.wrong".into(), visit.reasons(&refusal).into());
    view["typed"] = json!(typed);
    Ok(visit.page(status, "desk/parcel.html", view))
}

#[derive(Deserialize)]
pub struct Lifted {
    closure: BookingId,
}

pub async fn lift(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Form(Lifted { closure }): Form<Lifted>,
) -> Result<Redirect, Problem> {
    unless_refused(handles.calendar.lift(&clerk, &closure).await)?;
    Ok(Redirect::to(&link(&visit.shared, &parcel_path(&id))))
}

#[derive(Deserialize)]
pub struct Retirement {
    retired: bool,
}

pub async fn retire(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Form(Retirement { retired }): Form<Retirement>,
) -> Result<Redirect, Problem> {
    unless_refused(handles.calendar.set_retired(&id, retired).await)?;
    Ok(Redirect::to(&link(&visit.shared, &parcel_path(&id))))
}

async fn page(
    handles: &DeskHandles,
    visit: &Visit,
    id: &ParcelId,
    from: Option<Date>,
) -> Result<Value, Problem> {
    let parcel =
        bookings::parcel(visit, &handles.database, id).await.map_err(Problem::unavailable)?;
    let parcel = parcel.ok_or_else(|| Problem::not_found("there is no such parcel"))?;
    let bookings = store::bookings::upcoming(&handles.database, id, visit.shared.clock.now()).await;
    let bookings = bookings.map_err(Problem::unavailable)?;

    let (mut rows, mut offers, mut closed_holds) = (Vec::new(), Vec::new(), HashSet::new());
    let closures = Vec::from_iter(bookings.iter().filter(|it| it.is_closure()));
    for closure in closures {
        let holds =
            holds::against(&handles.database, slice::from_ref(closure), visit.shared.clock.now())
                .await;
        let holds = holds.map_err(Problem::unavailable)?;
        if !holds.is_empty() {
            offers.push(bookings::booking(visit, closure));
        }
        closed_holds.extend(holds.into_iter().map(|hold| (hold.id, hold.part)));
    }
    for (number, booking) in bookings.iter().enumerate() {
        if number < MOST_HOLDS_LISTED || booking.is_closure() {
            let mut row = bookings::booking(visit, booking);
            row["clashes"] = closed_holds.contains(&(booking.id.clone(), booking.part)).into();
            row["is_here"] = (booking.parcel_id == *id).into();
            rows.push(row);
        }
    }
    Ok(json!({
        "parcel": parcel,
        "bookings": rows,
        "offers": offers,
        "calendar": months::view(visit, &bookings, from),
        "typed": Closure::default(),
    }))
}
