mod conditions;
mod differences;
mod properties;
mod results;

use serde_json::{Value, json};

use crate::{
    changes::{Change, Changes, What},
    conditions::Conditions,
    lens::Lens,
    observation::{Fault, Observation, Setting, Trace},
    value::content::Content,
    wish::Wish,
};

fn in_text(text: impl ToString) -> Value {
    json!({"content": [{"type": "text", "text": text.to_string()}]})
}

fn structured(value: Value) -> Value {
    json!({"content": [], "structuredContent": value})
}

fn wish(fields: Value) -> Result<Wish, String> {
    let ignore: Vec<String> = serde_json::from_value(fields["ignore"].clone()).unwrap_or_default();
    let pointer = fields["pointer"].as_str().unwrap_or_default();
    let when = fields.get("when").map(|it| serde_json::from_value(it.clone()).unwrap());
    Ok(Wish {
        lens: Lens::new(pointer, fields["pick"].as_str(), &ignore, fields["key"].as_str())?,
        conditions: Conditions::new(&when.unwrap_or_default())?,
        until: Vec::from_iter(fields.get("until").cloned()),
    })
}

/// Reads one result after another, as the watcher does.
struct Looks {
    wish: Wish,
    last: Option<(Trace, String)>,
    was_doubtful: bool,
}

impl Looks {
    fn new(fields: Value) -> Self {
        Self { wish: wish(fields).unwrap(), last: None, was_doubtful: false }
    }

    fn after(first: Value, fields: Value) -> Self {
        let mut looks = Self::new(fields);
        looks.at(first).unwrap();
        looks
    }

    fn at(&mut self, result: impl ToString) -> Result<(Observation, Changes), Fault> {
        let setting = Setting {
            last: self.last.as_ref().map(|(trace, _)| trace),
            is_first: self.last.is_none(),
            was_doubtful: self.was_doubtful,
            output_schema: &Value::Null,
        };
        let seen = Observation::of(&Content::of(&result.to_string()).unwrap(), &self.wish, setting);
        self.was_doubtful = matches!(seen, Err(Fault::Doubtful(_)));
        let seen = seen?;
        let before = self.last.replace((seen.trace.clone(), seen.snapshot(&self.wish)));
        let before = before.filter(|(trace, _)| trace.fingerprint != seen.trace.fingerprint);
        let changes = before.map(|(_, snapshot)| seen.changes_since(&snapshot, &self.wish));
        Ok((seen, changes.unwrap_or_default()))
    }

    fn changes(&mut self, result: Value) -> Vec<String> {
        lines(&self.at(result).unwrap().1)
    }

    fn holds(&mut self, result: Value) -> bool {
        self.at(result).unwrap().0.holds
    }

    fn fault(&mut self, result: Value) -> Fault {
        self.at(result).map(drop).unwrap_err()
    }
}

fn lines(changes: &Changes) -> Vec<String> {
    let line = |change: &Change| {
        let what = match &change.what {
            What::Added { title, .. } => format!("+ {title}"),
            What::Removed(title) => format!("- {title}"),
            What::Values { values, .. } => values.join(" > "),
            other => format!("{other:?}"),
        };
        let parts = [&change.item, &change.field, &what].map(String::as_str);
        Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(": ")
    };
    changes.entries.iter().map(line).collect()
}

fn between(old: Value, new: Value, fields: Value) -> Vec<String> {
    Looks::after(old, fields).changes(new)
}

const NONE: [&str; 0] = [];
