//! Whom a provider's verified claims stand for. Of the claims only the subject is kept, and a
//! citizen's only as a hash: it may be an email address.

use lasthop_serve::tokens::sha256_hex;
use serde_json::Value;

use crate::{
    identity::config::IssuerConfig,
    model::principal::{Principal, Role},
};

/// `None` if there is no subject, or if the provider is the clerks' and the subject is no clerk.
pub fn principal(config: &IssuerConfig, role: Role, claims: &Value) -> Option<Principal> {
    let IssuerConfig { issuer, subject_claim, claim, value, subjects, .. } = config;
    let subject =
        claims[subject_claim.as_deref().unwrap_or("sub")].as_str().filter(|it| !it.is_empty())?;
    let hashed =
        Principal::new(&format!("id-{}", &sha256_hex(format!("{issuer} {subject}"))[..32]), role)
            .ok();
    if role == Role::Citizen {
        return hashed;
    }
    // A claim's own name may have dots, as a URL does.
    let held = claim.as_ref().map(|path| {
        claims.get(path).unwrap_or_else(|| path.split('.').fold(claims, |it, key| &it[key]))
    });
    let has_value = held.zip(value.as_deref()).is_some_and(|(held, value)| match held {
        Value::Array(all) => all.iter().any(|one| one == value),
        one => one == value,
    });
    let is_clerk = has_value || subjects.iter().any(|listed| listed == subject);
    Principal::new(subject, Role::Clerk).ok().or(hashed).filter(|_| is_clerk)
}
