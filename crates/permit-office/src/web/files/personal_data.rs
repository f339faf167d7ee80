//! All that is stored about a citizen, as a download for them or for a clerk.

use std::sync::Arc;

use axum::{
    Router,
    body::Body,
    extract::{Query, State},
    http::StatusCode,
    response::Response,
    routing::get,
};
use futures_util::{TryStreamExt, stream};
use lasthop_serve::problem::Problem;
use serde::Deserialize;

use super::papers::file;
use crate::{
    model::principal::{Citizen, Principal},
    web::{
        access::visitors::{AtTheDesk, InPerson},
        state::{FileHandles, Web},
    },
};

pub fn routes() -> Router<Web> {
    Router::new().route("/account/data", get(own)).route("/desk/citizens/data", get(at_the_desk))
}

async fn own(
    State(handles): State<Arc<FileHandles>>,
    InPerson(person, _): InPerson,
) -> Result<Response, Problem> {
    let citizen = person.clone().into_citizen().expect("the role was checked");
    download(&handles, &person, &citizen).await
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn at_the_desk(
    State(handles): State<Arc<FileHandles>>,
    AtTheDesk(clerk): AtTheDesk,
    Query(Named { name }): Query<Named>,
) -> Result<Response, Problem> {
    download(&handles, &clerk, &handles.citizens.named(&name).await?).await
}

async fn download(
    handles: &FileHandles,
    caller: &Principal,
    citizen: &Citizen,
) -> Result<Response, Problem> {
    let busy = || Problem::new(StatusCode::TOO_MANY_REQUESTS, "too many files are under way");
    let room = handles.in_flight.room_for(caller).await.ok_or_else(busy)?;
    let export = handles.citizens.export(citizen).await.map_err(Problem::unavailable)?;
    let pieces = stream::try_unfold((export, room), |(mut export, room)| async move {
        anyhow::Ok(export.next().await?.map(|piece| (piece, (export, room))))
    });
    // An error cuts the connection, so that half a file does not pass for the whole.
    let pieces = pieces.inspect_err(|error| tracing::error!(%error, "cannot finish an export"));
    Ok(file(
        "application/json",
        r#"attachment; filename="my-data.json""#,
        Body::from_stream(pieces),
    ))
}
