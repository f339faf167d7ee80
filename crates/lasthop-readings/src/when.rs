//! Conditions as people and models write them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

// Models read the comments on its fields.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct When {
    /// The value is a number above this. It may be written as text, such as "€1,049.50".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<f64>")]
    pub above: Option<Value>,
    /// The value is a number below this.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<f64>")]
    pub below: Option<Value>,
    /// The value is this number, or this text in any letter case.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub equals: Option<Value>,
    /// Its text has these words, in any letter case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contains: Option<String>,
    /// Its text does not have these words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacks: Option<String>,
    /// Its text fits this regular expression.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<String>,
    /// A list has a new item, or a text a new line. Each that meets the other conditions is told.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub added: bool,
    /// true: the tool answers without an error, as when a file appears. false: it gives an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub succeeds: Option<bool>,
    /// Nothing has changed for this long, such as "2h" or "1d".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged_for: Option<String>,
    /// "." or ",", for text in which a number such as 1,049 could be read in two ways.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<char>,
}
