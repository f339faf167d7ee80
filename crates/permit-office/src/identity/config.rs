//! The identity providers in the config: one for citizens, and one for clerks.

use lasthop_serve::{public_url::web_url, tokens::Token};
use serde::Deserialize;

/// The `[sign_in]` table.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignInConfig {
    pub citizens: Option<IssuerConfig>,
    pub(super) clerks: Option<IssuerConfig>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IssuerConfig {
    /// Kept as written, because a token's `iss` must equal it to the letter.
    pub issuer: String,
    pub(super) client_id: String,
    pub(super) client_secret: Option<Token>,
    pub(super) audience: Option<String>,
    #[serde(default)]
    pub scopes: Vec<String>,
    pub(super) subject_claim: Option<String>,
    /// Who is a clerk: whoever has `value` in `claim`, or is one of `subjects`.
    pub(super) claim: Option<String>,
    pub(super) value: Option<String>,
    #[serde(default)]
    pub(super) subjects: Vec<String>,
}

impl SignInConfig {
    /// The table and the key that are wrong, and what to do.
    pub fn fault(&self) -> Option<(&'static str, &'static str, &'static str)> {
        [("citizens", &self.citizens), ("clerks", &self.clerks)].into_iter().find_map(
            |(table, config)| {
                let config = config.as_ref()?;
                let picks = config.claim.is_some() || !config.subjects.is_empty();
                let is_scope = |scope: &String| {
                    !scope.is_empty()
                        && scope.chars().all(|c| c.is_ascii_graphic() && !"\"\\".contains(c))
                };
                let faults = [
                    (
                        web_url(&config.issuer).is_none(),
                        "issuer",
                        "expected the provider's URL, as its tokens give it in `iss`",
                    ),
                    (
                        !config.scopes.iter().all(is_scope),
                        "scopes",
                        "give each scope by itself, with no space",
                    ),
                    (
                        config.claim.is_some() != config.value.is_some(),
                        "claim",
                        "give it together with `value`",
                    ),
                    (
                        table == "clerks" && !picks,
                        "claim",
                        "say who is a clerk: give `claim` and `value`, or `subjects`",
                    ),
                    (
                        table == "citizens" && picks,
                        "claim",
                        "`claim` and `subjects` are for [sign_in.clerks]",
                    ),
                ];
                faults
                    .into_iter()
                    .find_map(|(holds, key, advice)| holds.then_some((table, key, advice)))
            },
        )
    }
}
