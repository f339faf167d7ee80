//! Catches the slips in a watch's arguments and conditions that a server may pass over in silence, such as a
//! misspelt name. The rest of the schema is the source's to enforce.

use lasthop_wire::events::Object;
use serde_json::Value;

use super::terms::Terms;

/// With any of these, a schema may take more than its `properties`.
const OPEN_ENDED: [&str; 5] = ["allOf", "anyOf", "oneOf", "patternProperties", "$ref"];

/// The arguments that the profile `adds` are the operator's, and are not checked.
pub fn fault(schema: &Value, arguments: &Object, adds: &Object) -> Option<String> {
    let none = Object::new();
    let properties = schema["properties"].as_object().unwrap_or(&none);
    let mut given = arguments.iter().filter(|(name, _)| !adds.contains_key(*name));
    let wrong = given.find_map(|(name, value)| match properties.get(name) {
        Some(property) => misfit(property, value).map(|fit| format!("`{name}` must be {fit}")),
        None => is_closed(schema).then(|| format!("there is no `{name}`")),
    });
    let missing = || {
        let mut required = schema["required"].as_array()?.iter().filter_map(Value::as_str);
        let name = required.find(|&name| !arguments.contains_key(name) && !adds.contains_key(name));
        name.map(|name| format!("`{name}` is missing"))
    };
    let names = || Vec::from_iter(properties.keys().map(String::as_str)).join(", ");
    wrong.or_else(missing).map(|fault| format!("arguments: {fault}; it takes [{}]", names()))
}

/// Why a watch's conditions can hold for no event whose data has this schema.
pub fn filter_fault(mut schema: &Value, terms: &Terms) -> Option<String> {
    let (pointer, when) = (terms.pointer.as_ref()?, terms.when.as_ref()?);
    for name in pointer.split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")) {
        let properties = schema["properties"].as_object()?;
        // A pointer also looks through a record that has one field.
        let only = properties.values().next().filter(|_| properties.len() == 1);
        match properties.get(&name).or_else(|| only?["properties"].get(&name)) {
            Some(inner) => schema = inner,
            None if is_closed(schema) => {
                let names = Vec::from_iter(properties.keys().map(String::as_str)).join(", ");
                return Some(format!(
                    "pointer: the event's data has no `{name}` there; it has [{names}]"
                ));
            }
            None => return None,
        }
    }
    let needs_number = (when.above.is_some() || when.below.is_some()) && terms.pick.is_none();
    let kind = schema["type"].as_str().filter(|it| ["boolean", "array", "object"].contains(it))?;
    needs_number
        .then(|| format!("when: the value at {pointer} is of the type {kind}, which is no number"))
}

fn is_closed(schema: &Value) -> bool {
    match &schema["additionalProperties"] {
        _ if OPEN_ENDED.iter().any(|key| schema.get(key).is_some()) => false,
        Value::Null => schema["properties"].as_object().is_some_and(|all| !all.is_empty()),
        others => *others == false,
    }
}

/// What the value should have been.
fn misfit(property: &Value, value: &Value) -> Option<String> {
    if property["enum"].as_array().is_some_and(|choices| !choices.contains(value)) {
        return Some(format!("one of {}", property["enum"]));
    }
    let is_a = |kind: &Value| match kind.as_str() {
        Some("string") => value.is_string(),
        Some("integer") => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        Some("number") => value.is_number(),
        Some("boolean") => value.is_boolean(),
        Some("array") => value.is_array(),
        Some("object") => value.is_object(),
        Some("null") => value.is_null(),
        _ => true,
    };
    let kind = &property["type"];
    let fits = kind.as_array().map_or_else(|| is_a(kind), |kinds| kinds.iter().any(is_a));
    (!fits).then(|| format!("of the type {kind}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(schema: &Value, arguments: Value) -> Option<String> {
        let adds = json!({"include_current": true});
        fault(schema, arguments.as_object().unwrap(), adds.as_object().unwrap())
    }

    #[test]
    fn a_slip_is_named_with_what_is_taken() {
        let properties = json!({"order": {"type": ["integer", "null"]}, "view": {"enum": ["all"]}});
        let schema = json!({"properties": properties, "required": ["order"]});
        for (arguments, fault) in [
            (json!({}), "`order` is missing"),
            (json!({"ordr": 1}), "there is no `ordr`"),
            (json!({"order": "1"}), r#"`order` must be of the type ["integer","null"]"#),
            (json!({"order": 1, "view": "some"}), r#"`view` must be one of ["all"]"#),
        ] {
            let expected = format!("arguments: {fault}; it takes [order, view]");
            assert_eq!(check(&schema, arguments), Some(expected));
        }
        assert_eq!(check(&schema, json!({"order": 1.0, "include_current": true})), None);
    }

    #[test]
    fn a_schema_that_leaves_it_open_takes_anything() {
        for schema in [
            Value::Null,
            json!({"properties": {}}),
            json!({"properties": {"a": true}, "additionalProperties": {"type": "number"}}),
            json!({"properties": {"a": {}}, "allOf": [{"properties": {"b": {}}}]}),
        ] {
            assert_eq!(check(&schema, json!({"a": 1, "b": 2})), None);
        }
        assert!(check(&json!({"additionalProperties": false}), json!({"a": 1})).is_some());
    }
}
