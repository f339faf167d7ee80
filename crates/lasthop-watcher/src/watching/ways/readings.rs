//! A read-only tool or a task, read on an interval. Both work with a server that knows nothing of us.

use lasthop_mcp_client::Request;
use serde_json::{Value, json};

use super::check::{Check, Finding};
use crate::{
    model::{task::Task, tool_result, topic::PolledTool, watch::Way},
    watching::sources::SourceError,
};

const JITTER: f64 = 0.05;

pub async fn call_tool(check: &Check<'_>, polled: &PolledTool) -> Result<Finding, SourceError> {
    let Check { source, peer, subscription, .. } = check;
    let arguments = &subscription.topic.arguments;
    let offer = source.tool(peer, &polled.tool, arguments).await?;
    let result: Value = peer.call(&offer.request("tools/call", arguments, json!({}))).await?;
    let reading = tool_result::read(polled, &offer.output_schema, &result, subscription.is_new())?;
    let jitter = 1.0 + JITTER * (2.0 * fastrand::f64() - 1.0);
    let check_in = check.spread(polled.every.0.mul_f64(jitter));
    Ok(Finding { way: Way::Tool, check_in, reading: Some(reading), fallback_reason: None })
}

pub async fn get_task(check: &Check<'_>, id: &str) -> Result<Finding, SourceError> {
    let Check { source, peer, subscription, .. } = check;
    source.vet(peer, &subscription.topic).await?;
    let task: Task = peer.call(&Request::new("tasks/get", json!({"taskId": id})).about(id)).await?;
    let check_in = task.pause().min(source.config.refresh_every);
    Ok(Finding {
        way: Way::Task,
        check_in,
        reading: Some(task.into_reading()),
        fallback_reason: None,
    })
}
