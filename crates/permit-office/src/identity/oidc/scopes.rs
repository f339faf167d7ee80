//! Whether an access token was granted the scopes that the office asks for.

use serde_json::Value;

/// OpenID Connect's own scopes grant no access to the office, so a token may lack them.
const NOT_FOR_ACCESS: [&str; 6] =
    ["openid", "offline_access", "profile", "email", "address", "phone"];
/// Entra ID's name for whichever scopes have been agreed to. No token has it.
const WHATEVER_IS_AGREED: &str = ".default";

pub fn are_granted(wanted: &[String], claims: &Value) -> bool {
    let (scope, scp) = (listed(&claims["scope"]), listed(&claims["scp"]));
    wanted.iter().map(String::as_str).all(|wanted| {
        // Entra ID is asked for `api://APP/permits`, and writes `permits` in `scp`.
        let short = wanted.rsplit_once('/').filter(|_| wanted.contains("://"));
        let short = short.map_or(wanted, |(_, name)| name);
        scope.contains(&wanted)
            || scp.iter().any(|granted| [wanted, short].contains(granted))
            || NOT_FOR_ACCESS.contains(&wanted)
            || short == WHATEVER_IS_AGREED
    })
}

/// RFC 9068 has names with spaces between them, and Okta an array.
fn listed(claim: &Value) -> Vec<&str> {
    match claim {
        Value::Array(names) => names.iter().filter_map(Value::as_str).collect(),
        names => names.as_str().unwrap_or_default().split_whitespace().collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_scope_for_access_must_be_there_in_one_of_the_forms_that_providers_use() {
        for (wanted, claims, expected) in [
            ("", json!({}), true),
            ("permits", json!({"scope": "openid permits"}), true),
            ("permits", json!({"scope": ["permits"]}), true),
            ("permits", json!({"scp": ["other", "permits"]}), true),
            ("openid offline_access permits", json!({"scp": "permits"}), true),
            ("api://office/permits", json!({"scp": "permits other"}), true),
            ("api://office/.default", json!({}), true),
            ("office/permits", json!({"scope": "office/permits"}), true),
            ("office/permits", json!({"scp": "permits"}), false),
            ("https://office.example/permits", json!({"scope": "permits"}), false),
            ("permits", json!({}), false),
            ("permits", json!({"scope": "permits:read Permits"}), false),
            ("permits pay", json!({"scope": "permits"}), false),
        ] {
            let wanted = Vec::from_iter(wanted.split_whitespace().map(str::to_owned));
            assert_eq!(are_granted(&wanted, &claims), expected, "{wanted:?} in {claims}");
        }
    }
}
