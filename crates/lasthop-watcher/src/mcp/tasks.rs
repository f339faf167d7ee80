//! A question as a task of the Tasks extension. The task's id is the notice's, so any node can answer
//! for it, also after a restart.

use jiff::Timestamp;
use lasthop_wire::events::Object;
use rmcp::model::{CallToolResult, DetailedTask, Task, TaskPayload, TaskStatus};
use serde_json::json;

use super::{call::Call, speaking};
use crate::model::{
    error::{Error, Result},
    ids::NoticeId,
    notice::Notice,
    stage::Stage,
};

const POLL_INTERVAL_MS: u64 = 2000;

pub async fn get(call: &Call<'_>, id: &str) -> Result<DetailedTask> {
    let (notice, now) = (find(call, id).await?, call.handles.notices.ledger.clock.now());
    let completed = |message: &str| {
        let result = json!({"notice": speaking::shown(call, &notice), "message": message});
        let result: Object = serde_json::from_value(json!(CallToolResult::structured(result)))
            .expect("it is an object");
        TaskPayload::Completed { result }
    };
    let payload = match notice.stage(now) {
        Some(Stage::Answered) => completed("The person has answered."),
        Some(Stage::Expired) => completed("The question has expired with no answer."),
        Some(Stage::Cancelled) => TaskPayload::Cancelled,
        _ => TaskPayload::Working,
    };
    let date = |time: Timestamp| time.min(now).to_string();
    let changed_at = notice.course.answered_at.unwrap_or(notice.created_at);
    let task = Task::new(id, TaskStatus::Working, date(notice.created_at), date(changed_at));
    Ok(DetailedTask::new(task.with_poll_interval_ms(POLL_INTERVAL_MS), payload))
}

/// A task that has ended stays as it is.
pub async fn cancel(call: &Call<'_>, id: &str) -> Result<()> {
    match call.handles.notices.cancel(find(call, id).await?.id).await {
        Err(Error::Invalid(_)) => Ok(()),
        outcome => outcome,
    }
}

async fn find(call: &Call<'_>, id: &str) -> Result<Notice> {
    let id = NoticeId(id.parse().map_err(|_| Error::NoSuchNotice)?);
    let asks = |it: &Notice| it.content.is_a_models() && it.content.question().is_some();
    Some(call.handles.notices.find_own(call.person, id).await?)
        .filter(asks)
        .ok_or(Error::NoSuchNotice)
}
