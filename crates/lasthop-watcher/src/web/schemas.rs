//! How the API's document describes the values that `web` passes on as they are.

#![expect(dead_code, reason = "these are only described, never made")]

use lasthop_channels::Kind;
use serde::Serialize;
use serde_json::Value;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema, Type},
};

/// RFC 9457.
#[derive(ToSchema)]
pub struct Problem {
    #[schema(examples("about:blank"))]
    r#type: String,
    /// The status in words.
    #[schema(examples("Unprocessable Entity"))]
    title: String,
    #[schema(minimum = 400, maximum = 599, examples(422))]
    status: u16,
    /// What failed, and what to do about it.
    #[schema(examples("time_zone: expected an IANA name such as Europe/Berlin"))]
    detail: String,
}

/// The host's own name for a person.
#[derive(ToSchema)]
#[schema(min_length = 1, max_length = 256, pattern = r"^[^\x00-\x1f\x7f-\x9f]+$", examples("ada"))]
pub struct PersonId(String);

/// On the person's own clock. If both are the same, there are none.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QuietHours {
    #[schema(examples("22:00"))]
    from: String,
    #[schema(examples("08:00"))]
    until: String,
}

/// A bearer token for the source, without the word `Bearer`. It is stored encrypted, and never given back.
#[derive(ToSchema)]
#[schema(min_length = 1, max_length = 8192, pattern = "^[!-~]+$", examples("sample-token"))]
pub struct Token(String);

/// Conditions, which must all hold. The person is told when they come to hold, and not again until
/// they have stopped holding. An event is told if they hold for its data.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct When {
    /// A number, or one written as text.
    above: Option<Value>,
    below: Option<Value>,
    /// A number, or a text in any letter case.
    equals: Option<Value>,
    /// Words in the value's text, in any letter case.
    contains: Option<String>,
    lacks: Option<String>,
    /// A regular expression.
    matches: Option<String>,
    /// A list has a new item, or a text a new line. Each addition is told.
    #[schema(required = false)]
    added: bool,
    /// Whether the tool answers without an error.
    succeeds: Option<bool>,
    /// Such as "2h".
    unchanged_for: Option<String>,
    /// "." or ",", for text in which a number such as 1,049 could be read in two ways.
    decimal_mark: Option<String>,
}

/// What a browser's `PushSubscription.toJSON()` gives.
#[derive(ToSchema)]
pub struct PushSubscription {
    /// An https URL of at most 2,048 bytes at a known push service, unless the config allows more.
    #[schema(examples("https://push.example.org/sample"))]
    endpoint: String,
    keys: PushKeys,
}

#[derive(ToSchema)]
pub struct PushKeys {
    /// An uncompressed P-256 point in base64url.
    #[schema(
        min_length = 87,
        examples(
            "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"
        )
    )]
    p256dh: String,
    /// 16 bytes in base64url.
    #[schema(min_length = 22, examples("BTBZMqHH6r4Tts7J_aSIgg"))]
    auth: String,
}

pub struct ContactKind;

impl ToSchema for ContactKind {}

impl PartialSchema for ContactKind {
    fn schema() -> RefOr<Schema> {
        let names = Kind::ALL.iter().map(|kind| kind.name());
        ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names)).into()
    }
}

/// `unreachable`: it has reached nobody, so try another way. `sent`: a relay or push service accepted it.
/// `seen`: the person opened it.
#[derive(ToSchema)]
#[schema(rename_all = "lowercase")]
pub enum NoticeState {
    Unreachable,
    Sent,
    Seen,
}

/// Of a notice that is planned for later, asks a question, or has been cancelled. `open`: it waits for its answer.
#[derive(ToSchema)]
#[schema(rename_all = "lowercase")]
pub enum Stage {
    Planned,
    Open,
    Answered,
    Expired,
    Cancelled,
}

/// Each notice is posted there as JSON, and signed as Standard Webhooks says.
#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WebhookContact {
    /// An https URL at a public address, unless the config allows more.
    #[schema(examples("https://agent.example.org/wake"))]
    url: String,
    /// `whsec_` and 24 to 64 random bytes in base64.
    #[schema(examples("whsec_c2FtcGxlIHNhbXBsZSBzYW1wbGUgc2Ft"))]
    secret: String,
}

#[derive(Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CommandContact {
    /// Of a `[commands.NAME]` table in the config.
    name: String,
    /// What stands for `{to}` there.
    to: Option<String>,
}

/// As MCP Events defines it. A body that has a `type` is a control message.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub enum WebhookBody {
    Event(Event),
    Control(Control),
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// The same id twice is one event.
    event_id: String,
    #[schema(examples("permit.decision"))]
    name: String,
    /// ISO 8601.
    timestamp: String,
    #[schema(value_type = Object)]
    data: (),
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Control {
    /// `verification`, `gap` or `terminated`. Any other is acknowledged and ignored.
    #[schema(examples("verification"))]
    r#type: String,
    /// With `verification`.
    challenge: Option<String>,
}

#[derive(ToSchema)]
pub struct ChallengeEcho {
    challenge: String,
}
