//! What a person has been told, on their own page, where they can also answer or cancel.

use axum::{Form, extract::State, response::Response};
use jiff::tz::TimeZone;
use lasthop_serve::problem::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

use super::visitor::Visitor;
use crate::{
    model::{
        error::{Error, Result},
        ids::NoticeId,
        notice::Notice,
        paging::Paging,
        stage::Stage,
    },
    people::Notices,
    store::listings,
};

const MOST_SHOWN: u32 = 50;

#[derive(Deserialize)]
pub struct Chosen {
    notice: i64,
    /// With none, the notice is cancelled.
    choice: Option<usize>,
}

/// Open questions, then the rest from the newest, and what is planned last. A ticket does not show it, since the source itself may be using that.
pub async fn shown(visitor: &Visitor) -> Result<Vec<Value>> {
    if !visitor.authority.may_read_addresses() {
        return Ok(Vec::new());
    }
    let (database, paging) = (&visitor.reads.database, Paging::new(None, MOST_SHOWN));
    let mut all =
        listings::history(database, &visitor.person.id, Default::default(), paging).await?.notices;
    all.retain(|it| it.stage(visitor.reads.clock.now()) != Some(Stage::Cancelled));
    all.reverse();
    all.sort_by_key(|it| match it.stage(visitor.reads.clock.now()) {
        Some(Stage::Open) => (0, None),
        Some(Stage::Planned) => (2, Some(it.created_at)),
        _ => (1, None),
    });
    Ok(all.iter().map(|it| row(visitor, it)).collect())
}

fn row(Visitor { reads, visit, person, .. }: &Visitor, notice: &Notice) -> Value {
    let (profiles, content, language) =
        (&reads.profiles, &notice.content, visit.language(Some(person)));
    let profile = profiles.profile_for(content).unwrap_or(&profiles.own);
    let (title, body) =
        profile.render_plain(&profiles.news_of(content, person, Some(language.tag)));
    let (choices, answer) =
        profiles.choices_and_answer(content, &notice.course, Some(language.tag));
    let date = notice.created_at.to_zoned_datetime(person.zone().unwrap_or(TimeZone::UTC));
    json!({
        "id": notice.id, "title": title, "body": body, "choices": choices, "answer": answer,
        "date": format!("{} {}", language.date_and_time(date.datetime()), date.strftime("%Z")),
        "stage": notice.stage(reads.clock.now()),
    })
}

pub async fn act(
    State(notices): State<Notices>,
    visitor: Visitor,
    Form(chosen): Form<Chosen>,
) -> Result<Response, Problem> {
    if !visitor.authority.may_read_addresses() {
        return Err(Error::NoSuchNotice.into());
    }
    let id = notices.find_own(&visitor.person.id, NoticeId(chosen.notice)).await?.id;
    let is_done = match chosen.choice {
        Some(choice) => notices.answer(id, choice).await?,
        None => match notices.cancel(id).await {
            Err(Error::Invalid(_)) => false,
            outcome => outcome.map(|()| true)?,
        },
    };
    Ok(visitor.back(match chosen.choice {
        _ if !is_done => "too-late",
        Some(_) => "answered",
        None => "cancelled",
    }))
}
