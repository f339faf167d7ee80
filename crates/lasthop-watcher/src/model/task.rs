//! A task of the Tasks extension, which is news when it needs input and when it ends.

use jiff::SignedDuration;
use lasthop_readings::{Content, Fields, fields_of};
use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::Object;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    reading::{Reading, Trigger},
    task_input::question_in,
};

const USUAL_PAUSE_MS: i64 = 30_000;
const SHORTEST_PAUSE_MS: i64 = 1000;
const LONGEST_STATUS: usize = 80;
const ROOM_FOR_FIELDS: usize = 64 << 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    status: String,
    status_message: Option<String>,
    #[serde(alias = "pollInterval")]
    poll_interval_ms: Option<i64>,
    input_requests: Option<Object>,
    result: Option<Box<RawValue>>,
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
        let result = self.result.and_then(|result| Content::of(result.get()));
        // A tool that ran to its end with an error leaves its task `completed`.
        let has_failed = result.as_ref().is_some_and(|it| it.is_flagged_as_error);
        let status = if has_failed { "failed" } else { &self.status };
        let status = &status[..status.floor_char_boundary(LONGEST_STATUS)];

        let requests = self.input_requests.unwrap_or_default();
        let questions = requests.values().filter_map(|it| it["params"]["message"].as_str());
        let own = json!({
            "message": self.status_message,
            "error": self.error["message"],
            "question": Vec::from_iter(questions).join("\n"),
        });
        let mut fields = Fields::within(ROOM_FOR_FIELDS);
        fields_of("", &own.to_string(), &mut fields);
        fields_of("result", result.as_ref().map_or("null", Content::json), &mut fields);

        let (brief, mut asked) = (json!(status).to_string(), Vec::from_iter(requests.keys()));
        asked.sort();
        let fingerprint = sha256_hex(sha256_hex(&brief) + &json!(asked).to_string());
        Reading {
            question: question_in(&requests, &fingerprint).filter(|_| status == "input_required"),
            fingerprint,
            trigger: if status == "input_required" { Trigger::Question } else { Trigger::Nothing },
            is_final: matches!(status, "completed" | "failed" | "cancelled"),
            value: Some(status.to_owned()),
            brief,
            fields: fields.into_map(),
            ..Reading::default()
        }
    }
}
