//! A task, read on an interval, and given the person's answer to what it asks.

use jiff::SignedDuration;
use lasthop_mcp_client::Request;
use serde_json::json;

use super::check::{Check, Fault, Finding};
use crate::{
    model::{question::Question, stage::StoredStage, watch::Way},
    store::{locking, stages},
};

const AFTER_AN_ANSWER: SignedDuration = SignedDuration::from_secs(1);

pub async fn follow(check: &Check<'_>) -> Result<Finding, Fault> {
    let task = check.source.task(check.peer, &check.subscription.topic).await?;
    let mut check_in = task.pause().min(check.source.config.refresh_every);
    let reading = task.into_reading();
    if let Some(asked) = &reading.question
        && pass_answer_on(check, asked).await?
    {
        check_in = AFTER_AN_ANSWER;
    }
    Ok(Finding { reading: Some(Box::new(reading)), ..Finding::of(Way::Task, check_in) })
}

/// Says whether there was one. After a crash it is sent again only if the task still asks the same.
async fn pass_answer_on(check: &Check<'_>, asked: &Question) -> Result<bool, Fault> {
    let mut answers = stages::answers_to_pass(check.database, &check.subscription.id).await?;
    answers.retain(|(_, question, _)| question.task == asked.task);
    let Some(responses) = answers.first().and_then(|(_, _, answer)| asked.response_for(answer))
    else {
        return Ok(false);
    };
    let id = check.subscription.topic.target.name();
    let update = Request::new("tasks/update", json!({"taskId": id, "inputResponses": responses}));
    check.peer.call::<serde_json::Value>(&update.about(id)).await?;

    let (transaction, notices) =
        (check.database.write().await?, Vec::from_iter(answers.iter().map(|it| it.0)));
    locking::notices(&transaction, &notices, &[]).await?;
    for notice in notices {
        stages::set(&transaction, notice, Some(StoredStage::Passed), None).await?;
    }
    transaction.commit().await?;
    Ok(true)
}
