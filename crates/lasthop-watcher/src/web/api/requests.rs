//! The request bodies that become a model's type. Doc comments go into `/openapi.json`.

use jiff::Timestamp;
use lasthop_profiles::QuietHours;
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use crate::{
    model::{direct, person},
    web::schemas,
};

/// What is left out stays as it is, so that a host does not undo what the person chose.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Preferences {
    /// A language tag.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, max_length = 35, examples("de-AT"))]
    locale: Option<Option<String>>,
    /// An IANA name.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<String>, examples("Europe/Vienna"))]
    time_zone: Option<Option<String>>,
    /// They need a `time_zone`.
    #[serde(default, deserialize_with = "given")]
    #[schema(value_type = Option<schemas::QuietHours>)]
    quiet_hours: Option<Option<QuietHours>>,
}

/// Tells `null` from a field that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

impl From<Preferences> for person::Preferences {
    fn from(Preferences { locale, time_zone, quiet_hours }: Preferences) -> Self {
        Self { locale, time_zone, quiet_hours }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DirectNotice {
    /// A push shows it and the body, also on a locked screen.
    #[schema(min_length = 1, examples("Your sample order has shipped"))]
    title: String,
    #[schema(examples("It should arrive on Friday."))]
    body: Option<String>,
    /// An http or https URL.
    #[schema(examples("https://shop.example/orders/1"))]
    link: Option<String>,
    /// It is sent then, or now if that has passed.
    send_at: Option<Timestamp>,
    /// They make it a question. Each is one line of at most 200 bytes.
    #[schema(min_items = 1, max_items = 20, examples(json!(["Friday", "Saturday"])))]
    choices: Option<Vec<String>>,
    /// After this the question can no longer be answered.
    expires_at: Option<Timestamp>,
}

impl From<DirectNotice> for direct::DirectNotice {
    fn from(
        DirectNotice { title, body, link, send_at, choices, expires_at }: DirectNotice,
    ) -> Self {
        Self { title, body, link, send_at, choices, expires_at }
    }
}
