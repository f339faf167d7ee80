//! Hides email addresses from the assistant's model.

use serde_json::Value;

/// What a host or a source wrote may hold an address.
pub fn masked(text: &str) -> String {
    let words = text.split_inclusive(|c: char| c.is_whitespace() || "\"'<>(),;".contains(c));
    let mask = |word: &str| {
        let end = word.trim_start_matches(|c: char| !c.is_whitespace() && !"\"'<>(),;".contains(c));
        if word.contains('@') { format!("[address]{end}") } else { word.to_owned() }
    };
    words.map(mask).collect()
}

pub fn mask_all(value: &mut Value) {
    match value {
        Value::String(text) => *text = masked(text),
        Value::Array(all) => all.iter_mut().for_each(mask_all),
        Value::Object(all) => all.values_mut().for_each(mask_all),
        _ => {}
    }
}
