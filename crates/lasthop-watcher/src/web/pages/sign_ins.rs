//! A person's sign-ins, on their settings page.

use axum::{
    Form,
    extract::{Query, State},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::visitor::Visitor;
use crate::{
    model::{error::Result, source::SourceName, watch::Watch},
    store::{grants, watches},
    watching::{SignIns, Source},
};

#[derive(Deserialize)]
pub struct Chosen {
    source: String,
}

/// Those that they have signed in to, and those at which they may want to.
pub async fn listed(visitor: &Visitor) -> Result<Vec<Value>> {
    let (reads, id) = (&visitor.reads, &visitor.person.id);
    let grants = grants::of_person(&reads.database, id).await?;
    let watches = watches::of_person(&reads.database, id).await?;
    let needing_one = grants::sources_needing_one(&reads.database, id).await?;
    let state_at = |Source { name, config, .. }: &Source| {
        let is_failing_there = |watch: &Watch| watch.topic.source == *name && watch.is_failing();
        let is_known = config.is_imported || config.open_to_assistants || config.login.is_some();
        match grants.iter().find(|grant| grant.source == *name) {
            Some(grant) if grant.has_ended() => Some("ended"),
            Some(_) => Some("signed-in"),
            None if needing_one.contains(name) => Some("none"),
            None => (config.lacks_credential()
                && (is_known || watches.iter().any(is_failing_there)))
            .then_some("none"),
        }
    };
    let rows = reads
        .sources
        .iter()
        .filter_map(|it| Some(json!({"name": it.name, "state": state_at(it)?})));
    Ok(rows.collect())
}

/// Also where the message leads that asks them to sign in.
pub async fn sign_in(visitor: Visitor, Query(chosen): Query<Chosen>) -> Result<Response, Problem> {
    if listed(&visitor).await?.iter().all(|it| it["name"] != chosen.source) {
        return Ok(Redirect::to(&visitor.path).into_response());
    }
    let source = SourceName::from(&*chosen.source);
    let path = visitor.visit.links.login_path(&visitor.person, &source, false);
    Ok(Redirect::to(&visitor.visit.link(&path)).into_response())
}

pub async fn sign_out(
    State(sign_ins): State<SignIns>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    sign_ins.sign_out(&visitor.person.id, &chosen.source).await?;
    Ok(visitor.back("signed-out"))
}
