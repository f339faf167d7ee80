//! The two steps with which a poll, a stream and a subscription all begin.

use std::time::Duration;

use jiff::Timestamp;
use lasthop_db::Reader;
use lasthop_wire::events::Object;

use crate::{
    model::{
        cursor::{Position, Unseen},
        event::{Arguments, EventsError, Interest, may_follow},
        principal::Principal,
    },
    store::{applications, events},
};

/// Another citizen's application looks just like one that does not exist.
pub async fn authorize(
    reader: &Reader,
    caller: &Principal,
    event_name: &str,
    arguments: &Object,
) -> Result<Interest, EventsError> {
    let Arguments { application_id, include_current } = Arguments::parse(event_name, arguments)?;
    let application = applications::find(reader, &application_id.into())
        .await?
        .filter(|application| may_follow(caller, application))
        .ok_or(EventsError::Forbidden)?;
    Ok(Interest { application_id: application.id, include_current })
}

pub async fn find_unseen(
    reader: &Reader,
    interest: &Interest,
    cursor: Option<&str>,
    max_age_ms: Option<u64>,
    now: Timestamp,
) -> Result<Unseen, EventsError> {
    let head = events::head(reader).await?;
    let latest_until = |time| events::latest_until(reader, &interest.application_id, head, time);
    let Some(cursor) = cursor else {
        let current =
            if interest.include_current { latest_until(Timestamp::MAX).await? } else { None };
        return Ok(Unseen::from_now(head, current));
    };
    let cursor = Position::from_cursor(cursor).ok_or_else(|| {
        EventsError::Invalid(
            "cursor: pass one that this server gave you, or null to start from now".into(),
        )
    })?;
    let too_old = match max_age_ms.and_then(|age| now.checked_sub(Duration::from_millis(age)).ok())
    {
        Some(floor) => latest_until(floor).await?,
        None => None,
    };
    Ok(Unseen::from_cursor(cursor, head, too_old))
}
