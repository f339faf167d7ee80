//! Finding a parcel, and its page: the calendar, and closing it for a period.

use std::collections::HashSet;

use axum::{
    Form, Router,
    extract::Query,
    http::StatusCode,
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};
use jiff::civil::Date;
use lasthop_serve::problem::{Problem, Segment};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    bookings::{self, area, parcel_path},
    clashes, months,
};
use crate::{
    cases::holds,
    model::{error::Error, ids::ParcelId},
    store,
    web::{
        access::visitors::AtTheDesk,
        problems::unless_refused,
        state::{Web, link},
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
        .route("/desk/clashes", get(clashes::list))
        .route("/desk/clashes/{id}", get(clashes::offer).post(clashes::cancel))
}

#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

pub async fn search(
    visit: Visit,
    _: AtTheDesk,
    Query(Search { q }): Query<Search>,
) -> Result<Response, Problem> {
    let found = visit.web.places.search_by_name(&q, MOST_FOUND).await?;
    let found = Value::from_iter(found.iter().map(|it| {
        json!({"id": it.parcel_id, "path": parcel_path(&it.parcel_id), "name": it.name, "area": area(it.area_m2)})
    }));
    let view = json!({"q": q, "parcels": found, "most": MOST_FOUND});
    Ok(visit.page(StatusCode::OK, "desk/parcels.html", view))
}

#[derive(Deserialize)]
pub struct Shown {
    from: Option<Date>,
}

pub async fn show(
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Query(Shown { from }): Query<Shown>,
) -> Result<Response, Problem> {
    Ok(visit.page(StatusCode::OK, "desk/parcel.html", page(&visit, &id, from).await?))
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
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Form(typed): Form<Closure>,
) -> Result<Response, Problem> {
    let moment = |date: &str, time: &str| match time.trim() {
        "" => date.to_owned(),
        time => format!("{}T{time}", date.trim()),
    };
    let from = moment(&typed.from, &typed.from_time);
    let until = moment(&typed.until, &typed.until_time);
    let closing = visit.web.calendar.close(&clerk, id.as_str(), &from, &until, &typed.reason).await;
    let (status, refusal) = match closing {
        Ok(_) => return Ok(Redirect::to(&link(&visit.web, &parcel_path(&id))).into_response()),
        Err(Error::Invalid(refusal)) => (StatusCode::UNPROCESSABLE_ENTITY, refusal),
        Err(Error::Refused(refusal)) => (StatusCode::CONFLICT, refusal),
        Err(error) => return Err(error.into()),
    };
    let mut view = page(&visit, &id, None).await?;
    (view["error"], view["reasons"]) = ("closure.wrong".into(), refusal.reasons.into());
    view["typed"] = json!(typed);
    Ok(visit.page(status, "desk/parcel.html", view))
}

#[derive(Deserialize)]
pub struct Lifted {
    closure: String,
}

pub async fn lift(
    visit: Visit,
    AtTheDesk(clerk): AtTheDesk,
    Segment(id): Segment<ParcelId>,
    Form(Lifted { closure }): Form<Lifted>,
) -> Result<Redirect, Problem> {
    unless_refused(visit.web.calendar.lift(&clerk, &closure).await)?;
    Ok(Redirect::to(&link(&visit.web, &parcel_path(&id))))
}

async fn page(visit: &Visit, id: &ParcelId, from: Option<Date>) -> Result<Value, Problem> {
    let web = &visit.web;
    let parcel = bookings::parcel(&web.database, id).await.map_err(Problem::unavailable)?;
    let parcel = parcel.ok_or_else(|| Problem::not_found("there is no such parcel"))?;
    let bookings = store::bookings::upcoming(&web.database, id, web.clock.now()).await;
    let bookings = bookings.map_err(Problem::unavailable)?;

    let (mut rows, mut offers, mut closed_holds) = (Vec::new(), Vec::new(), HashSet::new());
    let closures = Vec::from_iter(bookings.iter().filter(|it| it.is_closure()));
    for closure in closures {
        let holds = holds::against(&web.database, closure, web.clock.now()).await;
        let holds = holds.map_err(Problem::unavailable)?;
        if !holds.is_empty() {
            offers.push(bookings::booking(visit, closure));
        }
        closed_holds.extend(holds.into_iter().map(|hold| hold.id));
    }
    for (number, booking) in bookings.iter().enumerate() {
        if number < MOST_HOLDS_LISTED || booking.is_closure() {
            let mut row = bookings::booking(visit, booking);
            row["clashes"] = closed_holds.contains(&booking.id).into();
            row["is_here"] = (booking.parcel_id == *id).into();
            rows.push(row);
        }
    }
    Ok(json!({
        "parcel": parcel,
        "bookings": rows,
        "offers": offers,
        "calendar": months::view(&web.cases, &bookings, from),
        "typed": Closure::default(),
    }))
}
