//! A query or a form, by OAuth's rules: an empty parameter is left out, and none may come twice.

use url::form_urlencoded;

use super::errors::{OAuthError, refuse};

pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn parse(encoded: &[u8]) -> Self {
        let pairs = form_urlencoded::parse(encoded).into_owned();
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn optional(&self, name: &'static str) -> Result<Option<&str>, OAuthError> {
        let mut values = self.all(name);
        match (values.next(), values.next()) {
            (_, Some(_)) => refuse("invalid_request", format!("{name} is given twice")),
            (Some(value), _) if value.contains(char::is_control) => {
                refuse("invalid_request", format!("{name} has a control character"))
            }
            (value, _) => Ok(value),
        }
    }

    pub fn required(&self, name: &'static str) -> Result<&str, OAuthError> {
        self.optional(name)?.map_or_else(|| refuse("invalid_request", format!("give {name}")), Ok)
    }
}
