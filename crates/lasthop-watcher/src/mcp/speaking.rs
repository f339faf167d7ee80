//! The tools with which an assistant writes to its person, and reads what they were told.

use jiff::Timestamp;
use lasthop_serve::tokens::random_id;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    call::{Call, HOW_TO_SIGN_UP},
    masking::mask_all,
};
use crate::{
    model::{
        direct::DirectNotice,
        error::{Result, invalid},
        ids::NoticeId,
        notice::Notice,
        paging::Paging,
        stage::Stage,
    },
    watching::Advice,
};

const MOST_LISTED: u32 = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Words {
    /// What they can act on by itself. It shows on a locked screen.
    title: String,
    body: Option<String>,
    /// An http or https URL.
    link: Option<String>,
    /// RFC 3339 with the person's offset, such as 2027-03-05T09:00:00+01:00. Without it, now.
    #[schemars(with = "Option<String>")]
    send_at: Option<Timestamp>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Asking {
    /// The question. It shows on a locked screen.
    title: String,
    body: Option<String>,
    /// An http or https URL.
    link: Option<String>,
    /// Short ones, such as ["Yes", "No"]. Up to three are buttons on a phone.
    choices: Vec<String>,
    /// RFC 3339 with an offset. Without it, now.
    #[schemars(with = "Option<String>")]
    send_at: Option<Timestamp>,
    /// RFC 3339 with an offset. After it the question can no longer be answered.
    #[schemars(with = "Option<String>")]
    expires_at: Option<Timestamp>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Period {
    /// RFC 3339 with an offset. Only what has come or been answered since then, and what is planned.
    #[schemars(with = "Option<String>")]
    since: Option<Timestamp>,
    /// The `older` of an earlier result.
    before: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChosenNotice {
    /// From notify, ask or list_notices.
    id: i64,
}

impl From<Words> for DirectNotice {
    fn from(Words { title, body, link, send_at }: Words) -> Self {
        Self { title, body, link, send_at, choices: None, expires_at: None }
    }
}

impl From<Asking> for DirectNotice {
    fn from(Asking { title, body, link, choices, send_at, expires_at }: Asking) -> Self {
        Self { title, body, link, send_at, choices: Some(choices), expires_at }
    }
}

pub async fn tell(call: &Call<'_>, notice: impl Into<DirectNotice>) -> Result<Value> {
    let (Call { handles, person, .. }, notices) = (call, &call.handles.notices);
    let known = call.require_person().await?;
    let id = notices.tell(person, &random_id("assistant"), call.author(), notice.into()).await?;
    let notice = notices.find(id).await?;
    let mut message = vec![match notice.stage(notices.ledger.clock.now()) {
        Some(Stage::Planned) => "It is planned. cancel_notice calls it off.",
        Some(_) => "It is on its way. list_notices gives the answer, also in a later conversation.",
        None => "It is on its way.",
    }];
    let mut result = json!({"notice": shown(call, &notice)});
    if let Some(advice) = Advice::on_reach(&handles.database, person).await? {
        result["warning"] = advice.to_string().into();
        if advice == Advice::NoContact {
            result["signup_url"] = handles.links.signup_url(&known).into();
            message = vec!["It waits three days for a way to reach them.", HOW_TO_SIGN_UP];
        }
    }
    result["message"] = message.join(" ").into();
    Ok(result)
}

pub async fn list(call: &Call<'_>, Period { since, before }: Period) -> Result<Value> {
    let (notices, paging) = (&call.handles.notices, Paging::new(before.map(NoticeId), MOST_LISTED));
    let page = notices.history(call.person, since, paging).await?;
    let listed = Value::from_iter(page.notices.iter().map(|it| shown(call, it)));
    Ok(
        json!({"notices": listed, "older": page.older, "now": format!("{:.0}", notices.ledger.clock.now())}),
    )
}

pub async fn cancel(call: &Call<'_>, ChosenNotice { id }: ChosenNotice) -> Result<Value> {
    let (notices, id) = (&call.handles.notices, NoticeId(id));
    let notice = notices.find_own(call.person, id).await?;
    if !call.is_local && !notice.content.is_a_models() {
        return invalid("an assistant can cancel only what an assistant has sent");
    }
    notices.cancel(id).await?;
    Ok(json!({"notice": shown(call, &notices.find(id).await?)}))
}

/// If a source is closed to assistants, so is all that comes from there.
pub fn shown(call: &Call<'_>, notice: &Notice) -> Value {
    let (content, mut shown) = (&notice.content, json!(call.handles.notices.told(notice)));
    let sections = content.details.iter().flat_map(|it| &it.sections);
    let mut sources = content.source.iter().chain(sections.map(|it| &it.source));
    if !call.is_local && !sources.all(|name| call.sources.iter().any(|it| it.name == *name)) {
        for hidden in ["title", "body", "link", "choices", "answer"] {
            shown[hidden].take();
        }
    }
    // Its own words hide nothing from it, and an answer must be one of its choices.
    if !content.is_a_models() {
        mask_all(&mut shown);
    }
    shown
}
