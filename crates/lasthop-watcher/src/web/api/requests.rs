//! The request bodies that become a model's type. Doc comments go into `/openapi.json`.

use std::borrow::Cow;

use lasthop_profiles::QuietHours;
use lasthop_serve::tokens::Token;
use lasthop_wire::events::Object;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, OneOfBuilder, Ref, RefOr, Schema, Type},
};

use crate::{
    model::{
        direct,
        error::{Error, read_fields},
        person::{self, PersonId},
        topic::TopicRequest,
    },
    watching::NewWatch,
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
}

impl From<DirectNotice> for direct::DirectNotice {
    fn from(DirectNotice { title, body, link }: DirectNotice) -> Self {
        Self { title, body, link }
    }
}

#[derive(Deserialize)]
pub struct WatchRequest {
    person: PersonId,
    token: Option<Token>,
    /// A [`Topic`], read in a second step because serde cannot flatten what denies unknown fields.
    #[serde(flatten)]
    topic: Object,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Topic {
    /// A name from list_sources.
    source: String,
    /// To be told each time that this event happens. Give one of event, tool and task.
    #[schema(min_length = 1, max_length = 200)]
    event: Option<String>,
    /// To be told when the result of this read-only tool changes.
    #[schema(min_length = 1, max_length = 200)]
    tool: Option<String>,
    /// To be told when the task with this id ends or needs input.
    #[schema(min_length = 1, max_length = 200)]
    task: Option<String>,
    /// For the event or the tool, as its schema in list_sources asks.
    #[schema(value_type = Option<Object>)]
    arguments: Option<Object>,
    /// How often to call the tool, such as "30s", "10m" or "1d". The default is "1m".
    every: Option<String>,
    /// A JSON pointer to the part of the tool's result that matters, such as "/status". Without
    /// it, any change is news, even that of a timestamp.
    #[schema(max_length = 200, pattern = "^(/|$)")]
    pointer: Option<String>,
    /// A value at the pointer, or a list of them, that ends the watch. It is told even if it is
    /// there from the start.
    until: Option<Value>,
}

impl TryFrom<WatchRequest> for NewWatch {
    type Error = Error;

    fn try_from(WatchRequest { person, token, topic }: WatchRequest) -> Result<Self, Error> {
        let Topic { source, event, tool, task, arguments, every, pointer, until } =
            read_fields(topic)?;
        let topic = TopicRequest { source, event, tool, task, arguments, every, pointer, until };
        Ok(Self { token, ..Self::of(person, topic.into_topic()?) })
    }
}

impl ToSchema for WatchRequest {
    fn name() -> Cow<'static, str> {
        "NewWatch".into()
    }
}

/// One object, since `allOf` cannot join a part that denies unknown fields.
impl PartialSchema for WatchRequest {
    fn schema() -> RefOr<Schema> {
        let RefOr::T(Schema::Object(mut request)) = Topic::schema() else {
            unreachable!("a struct's schema is an object")
        };
        let null = ObjectBuilder::new().schema_type(Type::Null);
        let token =
            OneOfBuilder::new().item(null).item(Ref::from_schema_name(schemas::Token::name()));
        request.properties.insert("token".into(), token.into());
        request
            .properties
            .insert("person".into(), Ref::from_schema_name(schemas::PersonId::name()).into());
        request.required.push("person".into());
        RefOr::T(Schema::Object(request))
    }
}
