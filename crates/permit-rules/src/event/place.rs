//! A parcel as the rules see it.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::words;

pub(crate) const PLAIN: &str =
    "give each attribute a value or a list of them, such as kind = [\"park\"]";

/// The register's other columns.
pub type Attributes = BTreeMap<String, Value>;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub area_m2: i64,
    /// What shared permits may take together.
    pub usable_m2: i64,
    /// Null for a column that only other parcels have.
    pub attributes: &'a Attributes,
}

impl<'a> Place<'a> {
    /// All of it is usable.
    pub fn new(area_m2: i64, attributes: &'a Attributes) -> Self {
        Self { area_m2, usable_m2: area_m2, attributes }
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        let mut filled = self.attributes.iter().filter(|(_, value)| !value.is_null());
        filled.find(|(key, _)| is_same(key, name)).map(|(_, value)| text_of(value))
    }

    /// Letter case and outer spaces do not count.
    pub fn is_same_column(one: &str, other: &str) -> bool {
        is_same(one, other)
    }

    pub(crate) fn is_a_column(&self, name: &str) -> bool {
        self.attributes.keys().any(|key| is_same(key, name))
    }

    /// `wanted` is one value or a list of them.
    pub(crate) fn has(&self, name: &str, wanted: &Value) -> bool {
        self.attribute(name).is_some_and(|own| choices(wanted).any(|it| is_same(&it, &own)))
    }
}

/// Whether each has a value or a list of them, and nothing more deeply nested.
pub(crate) fn are_plain(attributes: &Attributes) -> bool {
    let is_one = |value: &Value| !value.is_array() && !value.is_object();
    attributes.values().all(|wanted| match wanted.as_array() {
        Some(list) => !list.is_empty() && list.iter().all(is_one),
        None => is_one(wanted),
    })
}

/// The values that an attribute may have, as in "park or field".
pub(crate) fn in_words(wanted: &Value) -> words::Value {
    let either = |one: words::Value, other| phrase!("refusal.either", one, other).into();
    choices(wanted).map(words::Value::from).reduce(either).expect("the catalogue was checked")
}

fn choices(wanted: &Value) -> impl Iterator<Item = String> {
    wanted.as_array().map_or(std::slice::from_ref(wanted), Vec::as_slice).iter().map(text_of)
}

/// A CSV file has `3` and `true` as text, where GeoJSON and the catalogue may not, and a spreadsheet
/// may have written `3.0`.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => match text.trim().split_once(['.', ',']) {
            Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => whole.into(),
            _ => text.clone(),
        },
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}

fn is_same(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| text.trim().chars().flat_map(char::to_lowercase));
    one.eq(other)
}
