//! A parcel as the rules see it.

use std::collections::BTreeMap;

use serde_json::Value;

/// The register's other columns.
pub type Attributes = BTreeMap<String, Value>;

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub area_m2: i64,
    pub attributes: &'a Attributes,
}

impl Place<'_> {
    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        let (_, value) = self.attributes.iter().find(|(key, _)| is_same(key, name))?;
        (!value.is_null()).then(|| text_of(value))
    }

    /// `wanted` is one value or a list of them.
    pub(crate) fn has(&self, name: &str, wanted: &Value) -> bool {
        self.attribute(name).is_some_and(|own| choices(wanted).any(|it| is_same(&it, &own)))
    }
}

pub(crate) fn choices(wanted: &Value) -> impl Iterator<Item = String> {
    wanted.as_array().map_or(std::slice::from_ref(wanted), Vec::as_slice).iter().map(text_of)
}

/// A CSV file has `3` and `true` as text, where GeoJSON and the catalogue may not.
fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}

fn is_same(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| text.trim().chars().flat_map(char::to_lowercase));
    one.eq(other)
}
