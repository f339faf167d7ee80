//! The permit as a PDF, the public page that says whether a permit is valid, and the exports.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{Query, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use futures_util::{TryStreamExt, stream};
use jiff::civil::Date;
use lasthop_serve::problem::{Problem, Segment};
use serde::Deserialize;
use serde_json::json;

use crate::{
    cases::lookup,
    desk::exports::Export,
    model::{
        application::Application,
        export::{Days, Decimal, Table},
        ids::{ApplicationRef, PermitCode},
        permit::{Validity, at_hand, is_for_today, last_minute},
    },
    web::{
        access::visitors::{AtTheDesk, Own},
        state::{FileHandles, Web},
        visit::Visit,
    },
};

pub fn routes() -> Router<Web> {
    let table = |table| {
        get(move |handles, visit, clerk, wanted| export(handles, visit, clerk, wanted, table))
    };
    Router::new()
        .route("/applications/{id}/permit.pdf", get(own_permit))
        .route("/desk/{id}/permit.pdf", get(permit_at_the_desk))
        .route("/desk/export/cases.csv", table(Table::Cases))
        .route("/desk/export/payments.csv", table(Table::Payments))
        .route("/desk/export/fees.csv", table(Table::Fees))
        .route("/permits/{code}", get(validity))
}

async fn own_permit(
    State(handles): State<Arc<FileHandles>>,
    visit: Visit,
    Own(_, application): Own,
) -> Result<Response, Problem> {
    permit(&handles, &visit, &application).await
}

async fn permit_at_the_desk(
    State(handles): State<Arc<FileHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ApplicationRef>,
) -> Result<Response, Problem> {
    permit(&handles, &visit, &lookup::named(&handles.database, &id).await?).await
}

async fn permit(
    handles: &FileHandles,
    visit: &Visit,
    application: &Application,
) -> Result<Response, Problem> {
    let Some(pdf) = handles.permits.pdf(application).await.map_err(Problem::unavailable)? else {
        return Ok(visit.say(StatusCode::NOT_FOUND, "no-paper"));
    };
    let name = deunicode::deunicode(&application.reference);
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    Ok(file("application/pdf", &format!(r#"inline; filename="{name}.pdf""#), pdf.into()))
}

/// Anyone may open this page, so it has a view of its own, with no name and no text that a person
/// wrote.
async fn validity(
    State(handles): State<Arc<FileHandles>>,
    visit: Visit,
    Segment(code): Segment<PermitCode>,
) -> Result<Response, Problem> {
    let language = visit.language();
    let Some((application, validity)) =
        handles.permits.check(&code).await.map_err(Problem::unavailable)?
    else {
        return Ok(visit.say(StatusCode::NOT_FOUND, "validity-unknown"));
    };
    let (plan, when) =
        (&application.plan, |time| language.date_and_time(visit.shared.clock.local(time)));
    let (town, now) = (&handles.catalogue.town, visit.shared.clock.now());
    let occasion = at_hand(plan, town, now);
    let held = plan.held(occasion, town);
    let is_a_series = plan.is_repeated() && application.case.permit().is_some();
    let tone = match validity {
        Validity::Valid => "good",
        Validity::NotYet | Validity::Between | Validity::SettingUp | Validity::TakingDown => {
            "attention"
        }
        Validity::Over | Validity::Revoked | Validity::Withdrawn => "bad",
    };
    let view = json!({
        "validity": validity.to_string(),
        "tone": tone,
        "reference": application.reference,
        "permit": application.title(&handles.catalogue, language),
        "place": application.place,
        "starts": when(occasion.starts_at),
        "ends": when(occasion.ends_at),
        "area": plan.area.map(|area| area.written(language)),
        "is_for_today": is_a_series.then(|| is_for_today(plan, town, now)),
        "dates": Vec::from_iter(plan.occasions().filter(|_| is_a_series).map(|it| visit.period(it))),
        "setup_from": (plan.setup_days > 0).then(|| when(held.starts_at)),
        "takedown_until": (plan.takedown_days > 0).then(|| when(last_minute(held))),
        "now": when(now),
    });
    Ok(visit.page(StatusCode::OK, "validity.html", view))
}

/// The form sends an empty text for a date that is left out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Wanted {
    from: String,
    until: String,
    decimal: Decimal,
}

impl Wanted {
    fn days(&self) -> anyhow::Result<Days> {
        let day = |typed: &str| (!typed.is_empty()).then(|| typed.parse::<Date>()).transpose();
        Days::new(day(self.from.trim())?, day(self.until.trim())?)
    }
}

async fn export(
    State(handles): State<Arc<FileHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(wanted): Query<Wanted>,
    table: Table,
) -> Result<Response, Problem> {
    let Ok(days) = wanted.days() else {
        return Ok(visit.say(StatusCode::UNPROCESSABLE_ENTITY, "bad-export-days"));
    };
    let export = Export::begin(
        handles.database.clone(),
        handles.catalogue.clone(),
        table,
        &days,
        wanted.decimal,
    )
    .await;
    let pieces =
        stream::try_unfold(export.map_err(Problem::unavailable)?, |mut export| async move {
            anyhow::Ok(export.next().await?.map(|piece| (piece, export)))
        });
    // An error cuts the connection, so that half a file does not pass for the whole.
    let pieces = pieces.inspect_err(|error| tracing::error!(%error, "cannot finish an export"));
    let disposition = format!(r#"attachment; filename="{table}.csv""#);
    Ok(file("text/csv; charset=utf-8", &disposition, Body::from_stream(pieces)))
}

pub fn file(media_type: &str, disposition: &str, body: Body) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, disposition),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, body).into_response()
}
