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
use lasthop_db::{Reader, sql};
use lasthop_serve::problem::{Problem, Segment};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::{clashes, months, outline::Outline};
use crate::{
    calendar,
    error::Error,
    web::{Visit, Web, sign_in::AtTheDesk, unless_refused},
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

/// An id is the town's own, and may hold any character.
pub fn path(id: &str) -> String {
    format!(
        "/desk/parcels/{}",
        String::from_iter(byte_serialize(id.as_bytes())).replace('+', "%20")
    )
}

/// In groups of three digits, set apart by the space that every language can read.
fn area(square_metres: i64) -> String {
    let digits = square_metres.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}\u{a0}m²", Vec::from_iter(groups).join("\u{202f}"))
}

pub async fn view(reader: &Reader, id: &str) -> lasthop_db::Result<Option<Value>> {
    sql("SELECT name, area_m2, lon, lat, geometry FROM parcels WHERE id = $1")
        .bind(id)
        .optional(reader, |row| {
            let position = row.optional::<f64>("lat")?.zip(row.optional::<f64>("lon")?);
            Ok(json!({
                "id": id,
                "path": path(id),
                "name": row.get::<String>("name")?,
                "area": area(row.get("area_m2")?),
                "position": position.map(|(lat, lon)| format!("{lat:.5}, {lon:.5}")),
                "outline": Outline::of(&row.json("geometry")?),
            }))
        })
        .await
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
    let found = visit.web.office.search_parcels(&q, MOST_FOUND).await?;
    let found = Value::from_iter(found.iter().map(|it| {
        json!({"id": it.parcel_id, "path": path(&it.parcel_id), "name": it.name, "area": area(it.area_m2)})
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
    Segment(id): Segment<String>,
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
    Segment(id): Segment<String>,
    Form(typed): Form<Closure>,
) -> Result<Response, Problem> {
    let moment = |date: &str, time: &str| match time.trim() {
        "" => date.to_owned(),
        time => format!("{}T{time}", date.trim()),
    };
    let from = moment(&typed.from, &typed.from_time);
    let until = moment(&typed.until, &typed.until_time);
    let closing = visit.web.office.close_parcel(&clerk, &id, &from, &until, &typed.reason).await;
    let (status, refusal) = match closing {
        Ok(_) => return Ok(Redirect::to(&visit.web.link(&path(&id))).into_response()),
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
    Segment(id): Segment<String>,
    Form(Lifted { closure }): Form<Lifted>,
) -> Result<Redirect, Problem> {
    unless_refused(visit.web.office.lift_closure(&clerk, &closure).await)?;
    Ok(Redirect::to(&visit.web.link(&path(&id))))
}

async fn page(visit: &Visit, id: &str, from: Option<Date>) -> Result<Value, Problem> {
    let office = &visit.web.office;
    let parcel = view(&office.database, id).await.map_err(Problem::unavailable)?;
    let parcel = parcel.ok_or_else(|| Problem::not_found("there is no such parcel"))?;
    let bookings = calendar::upcoming(&office.database, id, office.clock.now()).await;
    let bookings = bookings.map_err(Problem::unavailable)?;

    let (mut rows, mut offers, mut closed_holds) = (Vec::new(), Vec::new(), HashSet::new());
    let closures = Vec::from_iter(bookings.iter().filter(|it| it.is_closure()));
    for closure in closures {
        let holds = calendar::holds_against(&office.database, closure, office.clock.now()).await;
        let holds = holds.map_err(Problem::unavailable)?;
        if !holds.is_empty() {
            offers.push(clashes::booking(visit, closure));
        }
        closed_holds.extend(holds.into_iter().map(|hold| hold.id));
    }
    for (number, booking) in bookings.iter().enumerate() {
        if number < MOST_HOLDS_LISTED || booking.is_closure() {
            let mut row = clashes::booking(visit, booking);
            row["clashes"] = closed_holds.contains(&booking.id).into();
            row["is_here"] = (booking.parcel_id == id).into();
            rows.push(row);
        }
    }
    Ok(json!({
        "parcel": parcel,
        "bookings": rows,
        "offers": offers,
        "calendar": months::view(office, &bookings, from),
        "typed": Closure::default(),
    }))
}
