//! The form in which a person puts their contacts in order.

use std::collections::HashMap;

use axum::{Form, extract::State, response::Response};
use jiff::SignedDuration;
use lasthop_serve::problem::Problem;
use serde_json::{Value, json};

use super::{view, visitor::Visitor};
use crate::{
    model::{
        error::{Error, Result},
        order::{Order, USUAL_WAIT},
    },
    people::People,
    store::contacts,
};

const MINUTES_OFFERED: [i64; 5] = [5, 15, 30, 60, 240];

/// Null while there is nothing to put in order.
pub async fn shown(visitor: &Visitor) -> Result<Value> {
    let mut active = contacts::active_of(&visitor.reads.database, &visitor.person.id).await?;
    if active.len() < 2 {
        return Ok(Value::Null);
    }
    active.sort_by_key(|it| it.turn.map_or(u32::MAX, |turn| turn.place));
    let wait = active[0].turn.map(|it| it.next_after);
    let mut waits =
        Vec::from_iter(MINUTES_OFFERED.map(SignedDuration::from_mins).into_iter().chain(wait));
    waits.sort();
    waits.dedup();
    let waits = waits.iter().map(|it| json!({"seconds": it.as_secs(), "minutes": it.as_mins().max(1), "is_chosen": *it == wait.unwrap_or(USUAL_WAIT)}));
    let mut place = 0;
    let rows = active.iter().enumerate().map(|(index, it)| {
        let place_of = |index: usize| active[index].turn.map(|turn| turn.place);
        place +=
            usize::from(index == 0 || wait.is_none() || place_of(index - 1) != place_of(index));
        json!({"contact": view::contact(visitor, it), "place": place})
    });
    Ok(
        json!({"is_on": wait.is_some(), "rows": Value::from_iter(rows), "waits": Value::from_iter(waits)}),
    )
}

/// Each contact's place comes under its id.
pub async fn save(
    State(people): State<People>,
    visitor: Visitor,
    Form(fields): Form<HashMap<String, String>>,
) -> Result<Response, Problem> {
    let number = |name: &str| fields.get(name)?.parse::<u32>().ok();
    let all =
        contacts::of(&visitor.reads.database, &visitor.person.id).await.map_err(Error::from)?;
    let placed = all.into_iter().filter(|_| !fields.contains_key("at_once"));
    let places =
        placed.filter_map(|it| number(it.id.as_str()).map(|place| (it.id, place))).collect();
    let next_after = number("wait")
        .filter(|&it| it > 0)
        .map_or(USUAL_WAIT, |it| SignedDuration::from_secs(it.min(1 << 28).into()));
    people.put_in_order(&visitor.person.id, &Order { places, next_after }).await?;
    Ok(visitor.back("saved"))
}
