//! Dynamic client registration (RFC 7591).

use std::net::IpAddr;

use jiff::SignedDuration;
use lasthop_serve::tokens::{Token, random_id};
use serde_json::{Value, json};

use super::{authority::Authority, client_metadata::ClientMetadata, errors::OAuthError};
use crate::{
    rations::{Asker, Ration},
    store::clients,
};

/// A hosted assistant registers for each of its users, from a few addresses.
const REGISTRATIONS: Ration =
    Ration { what: "clients", per_network: 60, in_all: 600, lasts: SignedDuration::from_hours(1) };
/// A client that someone has connected is kept for longer.
const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

pub async fn register(
    authority: &Authority,
    body: &[u8],
    from: IpAddr,
) -> Result<Value, OAuthError> {
    let (metadata, now) = (ClientMetadata::parse(body)?, authority.clock.now());
    let method = match metadata.token_endpoint_auth_method.as_deref() {
        Some("client_secret_basic") => "client_secret_basic",
        Some("client_secret_post") => "client_secret_post",
        _ => "none",
    };
    let secret = (method != "none").then(|| Token::generate("secret"));
    let mut client = metadata.into_client(random_id("client"))?;
    client.secret_hash = secret.as_ref().map(Token::hash);

    let asker = Asker::at(from, &authority.seals).await?;
    let transaction = authority.database.write().await?;
    if !REGISTRATIONS.take(&transaction, &asker, now).await? {
        return Err(OAuthError::TooMany);
    }
    clients::insert(&transaction, &client, now + UNUSED_FOR).await?;
    transaction.commit().await?;

    let mut registered = json!({
        "client_id": client.id,
        "client_id_issued_at": now.as_second(),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
    });
    if let Some(secret) = secret {
        registered["client_secret"] = secret.reveal().into();
        registered["client_secret_expires_at"] = 0.into();
    }
    Ok(registered)
}
