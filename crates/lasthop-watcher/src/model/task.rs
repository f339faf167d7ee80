//! A task of the Tasks extension, which is news when it needs input and when it ends.

use jiff::SignedDuration;
use lasthop_wire::events::Object;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reading::{Reading, Significance, content_of, fields_of};

const USUAL_PAUSE_MS: i64 = 30_000;
const SHORTEST_PAUSE_MS: i64 = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    status: String,
    status_message: Option<String>,
    #[serde(alias = "pollInterval")]
    poll_interval_ms: Option<i64>,
    input_requests: Option<Object>,
    #[serde(default)]
    result: Value,
    #[serde(default)]
    error: Value,
}

impl Task {
    /// How long the source would like us to wait before we ask again.
    pub fn pause(&self) -> SignedDuration {
        let pause_ms = self.poll_interval_ms.unwrap_or(USUAL_PAUSE_MS).max(SHORTEST_PAUSE_MS);
        SignedDuration::from_millis(pause_ms)
    }

    pub fn into_reading(self) -> Reading {
        // A tool that ran to its end with an error leaves its task `completed`.
        let status = if self.result["isError"] == true { "failed" } else { &self.status };
        let significance = match status {
            "completed" | "failed" | "cancelled" => Significance::Final,
            "input_required" => Significance::News,
            _ => Significance::Nothing,
        };
        let requests = self.input_requests.unwrap_or_default();
        let questions = requests.values().filter_map(|it| it["params"]["message"].as_str());
        let mut data = fields_of("result", &content_of(&self.result));
        data.extend(fields_of("message", &json!(self.status_message)));
        data.extend(fields_of("error", &self.error["message"]));
        data.extend(fields_of("question", &json!(Vec::from_iter(questions).join("\n"))));
        data.retain(|_, value| value != "");

        let mut asked = Vec::from_iter(requests.keys());
        asked.sort();
        Reading::new(&json!(status), significance, data).telling_apart(&json!(asked).to_string())
    }
}
