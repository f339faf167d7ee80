//! What a notice said and how it stands, for whoever reads it later.

use jiff::Timestamp;
use lasthop_wire::handoff::NoticeState;
use serde::Serialize;

use super::profiles::Profiles;
use crate::model::{
    ids::{NoticeId, WatchId},
    notice::{Notice, NoticeKind},
    stage::Stage,
};

const LONGEST_BODY: usize = 4000;

#[derive(Serialize)]
pub struct Told {
    pub id: NoticeId,
    pub kind: NoticeKind,
    pub watch: Option<WatchId>,
    pub created_at: Timestamp,
    pub title: Option<String>,
    pub body: Option<String>,
    pub link: Option<String>,
    pub state: Option<NoticeState>,
    pub stage: Option<Stage>,
    pub send_at: Option<Timestamp>,
    pub choices: Option<Vec<String>>,
    pub expires_at: Option<Timestamp>,
    pub answer: Option<String>,
    pub answered_at: Option<Timestamp>,
}

impl Told {
    /// A direct notice has the very words that it was given.
    pub fn of(notice: &Notice, profiles: &Profiles, now: Timestamp) -> Self {
        let Notice { id, kind, watch, created_at, state, content, course, person, .. } = notice;
        let is_direct = *kind == NoticeKind::Direct;
        let given =
            |field| content.data.get(field).filter(|_| is_direct)?.as_str().map(str::to_owned);
        let profile = profiles.profile_for(content).unwrap_or(&profiles.own);
        let (title, body) = if is_direct || !kind.is_in_history() {
            (given("title"), given("body"))
        } else {
            let (title, mut body) =
                profile.render_plain(&profiles.news_of(content, person, person.locale.as_deref()));
            if body.len() > LONGEST_BODY {
                body.replace_range(body.floor_char_boundary(LONGEST_BODY).., "…");
            }
            (Some(title), Some(body))
        };
        Self {
            id: *id,
            kind: *kind,
            watch: watch.clone(),
            created_at: *created_at,
            title,
            body,
            link: profile.link_in(&content.data),
            state: *state,
            stage: notice.stage(now),
            send_at: given("send_at").and_then(|it| it.parse().ok()),
            choices: content.question().map(|it| it.choices.clone()),
            expires_at: content.question().and_then(|it| it.expires_at),
            answer: course.answer.clone(),
            answered_at: course.answered_at,
        }
    }
}
