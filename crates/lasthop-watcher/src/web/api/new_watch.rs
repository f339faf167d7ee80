//! The request that makes a watch. Doc comments go into `/openapi.json`.

use std::borrow::Cow;

use lasthop_serve::tokens::Token;
use lasthop_wire::events::Object;
use serde::Deserialize;
use serde_json::Value;
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, OneOfBuilder, Ref, RefOr, Schema, Type},
};

use crate::{
    model::{
        error::{Error, read_fields},
        person::PersonId,
    },
    watching::NewWatch,
    web::schemas,
};

#[derive(Deserialize)]
pub struct WatchRequest {
    person: PersonId,
    token: Option<Token>,
    /// Read in a second step, because serde cannot flatten what denies unknown fields.
    #[serde(flatten)]
    fields: Object,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it describes the model's request")]
struct Fields {
    /// A name from list_sources.
    source: String,
    /// To be told each time that this event happens. Give one of event, tool, resource and task.
    #[schema(min_length = 1, max_length = 200)]
    event: Option<String>,
    /// To be told when the result of this read-only tool changes.
    #[schema(min_length = 1, max_length = 200)]
    tool: Option<String>,
    /// To be told when the resource with this URI changes. It takes the same fields as a tool.
    #[schema(min_length = 1, max_length = 2048)]
    resource: Option<String>,
    /// To be told when the task with this id ends or needs input.
    #[schema(min_length = 1, max_length = 200)]
    task: Option<String>,
    /// For the event or the tool, as its schema in list_sources asks.
    #[schema(value_type = Option<Object>)]
    arguments: Option<Object>,
    /// It names the watch in subjects, lists and pages. At most 80 characters.
    label: Option<String>,
    /// How often to call the tool or read the resource, such as "30s", "10m" or "1d". The default is "1m".
    every: Option<String>,
    /// A JSON pointer to the part of the result or the event that matters, such as "/status".
    #[schema(max_length = 200, pattern = "^(/|$)")]
    pointer: Option<String>,
    /// A regular expression on the text. The value is its first group, or else the match.
    pick: Option<String>,
    /// What is no change: field names, pointers, or regular expressions for lines.
    #[schema(max_items = 20)]
    ignore: Option<Vec<String>>,
    /// The field that says which item of a list is which. By default an obvious one is found.
    key: Option<String>,
    #[schema(value_type = Option<schemas::When>)]
    when: Option<Object>,
    /// A value at the pointer, or a list of them, that ends the watch. It is told even if it is
    /// there from the start.
    until: Option<Value>,
    /// `true` ends the watch with its first notice.
    once: Option<bool>,
    /// A time of the person's day, such as "08:00", or a period, such as "1h". All their watches
    /// with that value share one message.
    digest: Option<String>,
    /// `true` gives the reading, and stores nothing.
    dry_run: Option<bool>,
}

impl TryFrom<WatchRequest> for NewWatch {
    type Error = Error;

    fn try_from(WatchRequest { person, token, fields }: WatchRequest) -> Result<Self, Error> {
        Ok(Self { token, ..Self::of(person, read_fields(fields)?)? })
    }
}

impl ToSchema for WatchRequest {
    fn name() -> Cow<'static, str> {
        "NewWatch".into()
    }

    fn schemas(all: &mut Vec<(String, RefOr<Schema>)>) {
        Fields::schemas(all);
    }
}

/// One object, since `allOf` cannot join a part that denies unknown fields.
impl PartialSchema for WatchRequest {
    fn schema() -> RefOr<Schema> {
        let RefOr::T(Schema::Object(mut request)) = Fields::schema() else {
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use lasthop_readings::When;
    use lasthop_serve::schemas::of_input;
    use serde_json::json;

    use super::*;
    use crate::model::request;

    #[test]
    fn the_document_has_the_fields_that_are_read() {
        let names = |schema: Value| {
            BTreeSet::from_iter(schema["properties"].as_object().unwrap().keys().cloned())
        };
        assert_eq!(
            names(json!(Fields::schema())),
            names(of_input::<request::WatchRequest>().into())
        );
        assert_eq!(names(json!(schemas::When::schema())), names(of_input::<When>().into()));
    }
}
