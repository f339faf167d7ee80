//! Makes a question of what a task asks, if that is one choice, or a yes or no.

use lasthop_serve::tokens::sha256_hex;
use lasthop_wire::events::{Object, canonical};
use serde_json::{Value, json};

use super::question::{Question, TaskReplies};

/// `requests` are the task's `inputRequests`, and `reading` is its fingerprint.
pub fn question_in(requests: &Object, reading: &str) -> Option<Question> {
    let [(key, request)] = Vec::from_iter(requests)[..] else { return None };
    let params = &request["params"];
    if request["method"] != "elicitation/create"
        || params["mode"].as_str().is_some_and(|it| it != "form")
    {
        return None;
    }
    let (schema, none) = (params.get("requestedSchema")?, Object::new());
    let mut fields = Vec::from_iter(schema["properties"].as_object().unwrap_or(&none));
    if fields.len() > 1 {
        let required = schema["required"].as_array().filter(|all| all.len() == 1)?;
        fields = vec![fields.into_iter().find(|(name, _)| required[0] == **name)?];
    }
    let accept = |content| json!({"action": "accept", "content": content});
    let (titles, responses): (Option<Vec<String>>, Vec<Value>) = match fields.pop() {
        None => (None, vec![accept(json!({})), json!({"action": "decline"})]),
        Some((name, field)) if field["type"] == "boolean" => {
            (None, [true, false].map(|it| accept(json!({name: it}))).into())
        }
        Some((name, field)) => {
            let options = options_of(field)?.into_iter();
            let (titles, responses) =
                options.map(|(title, it)| (title, accept(json!({name: it})))).unzip();
            (Some(titles), responses)
        }
    };
    let task = TaskReplies {
        reading: reading.to_owned(),
        request_hash: sha256_hex(canonical(requests)),
        responses: responses.into_iter().map(|it| json!({key: it})).collect(),
    };
    let is_yes_or_no = titles.is_none();
    let question = Question::of(&titles.unwrap_or(vec!["Yes".into(), "No".into()])).ok()?;
    Some(Question { is_yes_or_no, task: Some(task), ..question })
}

/// Each with its title, in the three ways that MCP has to write a single choice.
fn options_of(field: &Value) -> Option<Vec<(String, &Value)>> {
    let titled =
        |title: &Value, value| Some((title.as_str().or(Value::as_str(value))?.to_owned(), value));
    match field["oneOf"].as_array() {
        Some(all) => all.iter().map(|it| titled(&it["title"], &it["const"])).collect(),
        None => {
            let all = field["enum"].as_array()?.iter().enumerate();
            all.map(|(place, value)| titled(&field["enumNames"][place], value)).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(schema: Value) -> Option<Question> {
        let request =
            json!({"method": "elicitation/create", "params": {"requestedSchema": schema}});
        question_in(&Object::from_iter([("key".into(), request)]), "")
    }

    #[test]
    fn each_form_of_a_choice_gives_the_value_behind_its_title() {
        for (field, title, value) in [
            (json!({"type": "boolean"}), "No", json!(false)),
            (json!({"enum": ["a", "b"]}), "b", json!("b")),
            (json!({"enum": ["a", "b"], "enumNames": ["First", "Second"]}), "Second", json!("b")),
            (json!({"oneOf": [{"const": "a", "title": "First"}]}), "First", json!("a")),
        ] {
            let schema = json!({"properties": {"it": field, "note": {}}, "required": ["it"]});
            let expected = json!({"key": {"action": "accept", "content": {"it": value}}});
            assert_eq!(asked(schema).unwrap().response_for(title), Some(&expected));
        }
        let declined = json!({"key": {"action": "decline"}});
        assert_eq!(asked(json!({})).unwrap().response_for("No"), Some(&declined));
    }

    #[test]
    fn anything_else_is_left_to_the_assistant() {
        let yes = json!({"type": "boolean"});
        for properties in [
            json!({"name": {"type": "string"}}),
            json!({"one": yes, "other": yes}),
            json!({"several": {"type": "array", "items": {"enum": ["a"]}}}),
            json!({"alike": {"enum": ["a", "b"], "enumNames": ["Same", "Same"]}}),
        ] {
            assert!(asked(json!({"properties": properties})).is_none(), "{properties}");
        }
    }
}
