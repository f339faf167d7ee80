//! The page that every mail links to.

use axum::{
    Form, Json,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connect, history, order, preferences_form, sign_ins, view,
    visitor::{Link, Visitor},
};
use crate::{
    model::{
        error::{Error, Result},
        ids::WatchId,
        link::Opened,
        watch::{StoppedBy, Watch},
    },
    people::{Export, Notices, People},
    watching::{Served, Watches, find_watch},
    web::replies::Download,
};

pub async fn show(visitor: Visitor) -> Result<Response, Problem> {
    page(&visitor, StatusCode::OK, json!({})).await
}

/// For a form's address that is loaded as a page, as a restored tab does.
pub async fn back(visitor: Visitor) -> Redirect {
    Redirect::to(&visitor.path)
}

pub async fn page(
    visitor: &Visitor,
    status: StatusCode,
    mut more: Value,
) -> Result<Response, Problem> {
    if more["settings"].is_null() {
        more["settings"] = json!(preferences_form::stored(visitor).await?);
    }
    more["sign_ins"] = sign_ins::listed(visitor).await?.into();
    more["connections"] = connect::listed(visitor).await?.into();
    more["mcp_url"] = visitor.visit.links.public_url.join("/mcp").into();
    more["history"] = history::shown(visitor).await?.into();
    more["order"] = order::shown(visitor).await?;
    more["time_zones"] = json!(preferences_form::time_zones(&visitor.person));
    view::page(visitor, status, "manage.html", more).await
}

#[derive(Deserialize)]
pub struct Chosen {
    watch: WatchId,
}

async fn own_watch(visitor: &Visitor, Chosen { watch }: &Chosen) -> Result<Watch> {
    let watch = find_watch(&visitor.reads.database, watch).await?;
    Some(watch).filter(|it| it.person == visitor.person.id).ok_or(Error::NoSuchWatch)
}

pub async fn stop_watch(
    State(watches): State<Watches>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    let watch = own_watch(&visitor, &chosen).await?;
    watches.stop(&watch.id, StoppedBy::Person).await?;
    Ok(visitor.back("stopped"))
}

pub async fn resume_watch(
    State(watches): State<Watches>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    watches.resume(&own_watch(&visitor, &chosen).await?.id).await?;
    Ok(visitor.back("resumed"))
}

pub async fn pause_watch(
    State(watches): State<Watches>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    watches.pause(&own_watch(&visitor, &chosen).await?.id).await?;
    Ok(visitor.back("paused"))
}

pub async fn unpause_watch(
    State(watches): State<Watches>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    watches.unpause(&own_watch(&visitor, &chosen).await?.id, Served::Here).await?;
    Ok(visitor.back("unpaused"))
}

pub async fn send_test(
    State(notices): State<Notices>,
    visitor: Visitor,
) -> Result<Response, Problem> {
    match notices.send_test(&visitor.person.id).await {
        Ok(()) => Ok(visitor.back("tested")),
        Err(Error::TooMany(_) | Error::Invalid(_)) => Ok(visitor.back("test-refused")),
        Err(other) => Err(other.into()),
    }
}

pub async fn download(
    State(notices): State<Notices>,
    visitor: Visitor,
) -> Result<impl IntoResponse, Problem> {
    if !visitor.authority.may_read_addresses() {
        return Err(Problem::not_found("only a link in a message leads to the download"));
    }
    let export = Export::of(&visitor.reads.database, visitor.person).await;
    let data = json!(Download::of(export.map_err(Error::from)?, &notices));
    let headers = [
        (header::CONTENT_TYPE, "application/json"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"my-data.json\""),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, format!("{data:#}\n")))
}

pub async fn ask_to_erase(visitor: Visitor) -> Result<Response, Problem> {
    view::page(&visitor, StatusCode::OK, "erase.html", json!({})).await
}

pub async fn erase(State(people): State<People>, link: Link) -> Result<Response, Problem> {
    if let Opened::Erased = link.opened {
        return Ok(link.visit.say(StatusCode::OK, None, "erased"));
    }
    let Visitor { visit, person, .. } = match link.enter().await {
        Ok(visitor) => visitor,
        Err(page) => return Ok(page),
    };
    people.erase(&person.id).await.map_err(Error::from)?;
    Ok(visit.say(StatusCode::OK, Some(&person), "erased"))
}

/// On iOS, push works only from the Home Screen, which shares nothing with the browser. So each
/// person has a manifest of their own, which starts at their link.
pub async fn manifest(visitor: Visitor) -> impl IntoResponse {
    let (visit, site) = (&visitor.visit, visitor.visit.site());
    let media_type = site.logo.as_ref().map_or("image/svg+xml", |logo| logo.media_type);
    let manifest = json!({
        "name": site.name,
        "start_url": visitor.manage_path().unwrap_or(visitor.path.clone()),
        "scope": visit.link("/"),
        "display": "standalone",
        "theme_color": "#173f63",
        "background_color": "#ffffff",
        "icons": [{"src": visit.link("/logo"), "sizes": "any", "type": media_type}],
    });
    let headers =
        [(header::CONTENT_TYPE, "application/manifest+json"), (header::CACHE_CONTROL, "no-store")];
    (headers, Json(manifest))
}
