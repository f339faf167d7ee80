//! A connection's code and its tokens.
//!
//! Each holds the connection's secret, of which only the hash is stored. So a copy of the database
//! makes no token, and ending the connection ends them all at once.

use aws_lc_rs::digest::{SHA256, digest};
use axum::http::HeaderMap;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use jiff::SignedDuration;
use lasthop_db::Transaction;
use lasthop_serve::tokens::{Token, basic_login, sha256_hex};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    authority::Authority,
    errors::{OAuthError, refuse},
    parameters::Parameters,
};
use crate::store::{
    clients,
    connections::{self, Connection, end_connection},
};

const CODE_LASTS: SignedDuration = SignedDuration::from_mins(5);
const ACCESS_LASTS: SignedDuration = SignedDuration::from_hours(1);
/// A citizen may apply in winter, and ask again in summer.
const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(180 * 24);
const CLIENT_UNUSED_FOR: SignedDuration = SignedDuration::from_hours(730 * 24);
/// For a client whose reply was lost, or that refreshes in two requests at once.
const GRACE: SignedDuration = SignedDuration::from_secs(30);
const MOST_PER_SUBJECT: u32 = 50;

#[derive(Serialize, Deserialize)]
pub struct Code {
    pub secret: String,
    pub challenge: String,
    pub redirect_uri: String,
}

/// An access token or a refresh token.
#[derive(Serialize, Deserialize)]
struct Claims {
    secret: String,
    generation: i64,
}

impl Code {
    pub async fn seal(self, authority: &Authority) -> lasthop_db::Result<String> {
        authority.seals.seal("code", authority.clock.now() + CODE_LASTS, self).await
    }
}

/// Stores a connection that has yet to use its code, and gives its secret.
pub async fn connect(
    authority: &Authority,
    transaction: &Transaction,
    subject: &str,
    client_id: &str,
    client_name: String,
) -> lasthop_db::Result<String> {
    let (secret, now) = (Token::generate("connection"), authority.clock.now());
    let new = Connection {
        id: secret.hash(),
        subject: subject.to_owned(),
        client_id: client_id.to_owned(),
        client_name,
        generation: 0,
        created_at: now,
        renewed_at: now,
        expires_at: now + CODE_LASTS,
    };
    connections::end_surplus(transaction, subject, MOST_PER_SUBJECT - 1).await?;
    connections::insert(transaction, &new).await?;
    clients::keep(transaction, client_id, now + CLIENT_UNUSED_FOR).await?;
    Ok(secret.reveal().to_owned())
}

impl Authority {
    /// The connection of an access token for our `/mcp`.
    pub async fn connection_of(&self, token: &Token) -> lasthop_db::Result<Option<Connection>> {
        match self.seals.open::<Claims>(&self.resource(), token.reveal()).await? {
            Some(claims) => connections::find(&self.database, &sha256_hex(claims.secret)).await,
            None => Ok(None),
        }
    }

    pub async fn end(&self, connection: &Connection) -> lasthop_db::Result<()> {
        let transaction = self.database.write().await?;
        end_connection(&transaction, &connection.subject, &connection.id).await?;
        transaction.commit().await
    }
}

/// The token endpoint.
pub async fn grant(
    authority: &Authority,
    form: &Parameters,
    headers: &HeaderMap,
) -> Result<Value, OAuthError> {
    if !form.all("resource").all(|named| authority.is_resource(named)) {
        return refuse("invalid_target", format!("resource must be {}", authority.resource()));
    }
    let claims = match form.required("grant_type")? {
        "authorization_code" if client_id(form, headers)?.is_none() => {
            return refuse("invalid_request", "client_id is missing");
        }
        "authorization_code" => read_code(authority, form).await?,
        "refresh_token" => authority.seals.open("refresh", form.required("refresh_token")?).await?,
        _ => return refuse("unsupported_grant_type", "use authorization_code or refresh_token"),
    };
    let Some(Claims { secret, generation }) = claims else { return ended() };
    let connection = own_connection(authority, &secret, form, headers).await?;
    let renewed = renew(authority, &connection, generation).await?;

    let claims = Claims { secret, generation: renewed.generation };
    let access_until = renewed.renewed_at + ACCESS_LASTS;
    Ok(json!({
        "token_type": "Bearer",
        "access_token": authority.seals.seal(&authority.resource(), access_until, &claims).await?,
        "expires_in": access_until.duration_since(authority.clock.now()).as_secs_f64().round() as i64,
        "refresh_token": authority.seals.seal("refresh", renewed.expires_at, &claims).await?,
    }))
}

/// RFC 7009. Either token ends the whole connection, and one that is no good is no error.
pub async fn revoke(
    authority: &Authority,
    form: &Parameters,
    headers: &HeaderMap,
) -> Result<(), OAuthError> {
    for audience in ["refresh", &authority.resource()] {
        if let Some(Claims { secret, .. }) =
            authority.seals.open(audience, form.required("token")?).await?
            && connections::find(&authority.database, &sha256_hex(&secret)).await?.is_some()
        {
            authority.end(&own_connection(authority, &secret, form, headers).await?).await?;
        }
    }
    Ok(())
}

fn ended<T>() -> Result<T, OAuthError> {
    refuse(
        "invalid_grant",
        "it is unknown, used or too old, or its connection has ended: authorize again",
    )
}

/// A code is the connection's token of generation 0.
async fn read_code(authority: &Authority, form: &Parameters) -> Result<Option<Claims>, OAuthError> {
    let verifier = form.required("code_verifier")?;
    let Some(code) = authority.seals.open::<Code>("code", form.required("code")?).await? else {
        return Ok(None);
    };
    if BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes())) != code.challenge {
        return refuse("invalid_grant", "code_verifier does not fit the code_challenge");
    }
    if form.optional("redirect_uri")?.is_some_and(|uri| uri != code.redirect_uri) {
        return refuse("invalid_grant", "redirect_uri is not the one that got the code");
    }
    Ok(Some(Claims { secret: code.secret, generation: 0 }))
}

fn client_id(form: &Parameters, headers: &HeaderMap) -> Result<Option<String>, OAuthError> {
    Ok(form.optional("client_id")?.map(str::to_owned).or_else(|| Some(basic_login(headers)?.0)))
}

/// The connection, if the caller is the client that it was made for.
async fn own_connection(
    authority: &Authority,
    secret: &str,
    form: &Parameters,
    headers: &HeaderMap,
) -> Result<Connection, OAuthError> {
    let Some(connection) = connections::find(&authority.database, &sha256_hex(secret)).await?
    else {
        return ended();
    };
    if client_id(form, headers)?.is_some_and(|id| id != connection.client_id) {
        return refuse("invalid_grant", "it was given to another client");
    }
    let client = clients::find(&authority.database, &connection.client_id).await?;
    let posted = form.optional("client_secret")?.map(|secret| Token::from(secret.to_owned()));
    let given = posted.or_else(|| Token::password(headers)).map(|secret| secret.hash());
    match client.and_then(|client| client.secret_hash) {
        Some(wanted) if given.as_ref() != Some(&wanted) => {
            refuse("invalid_client", "the client's secret is missing or wrong")
        }
        _ => Ok(connection),
    }
}

/// Takes the token of this generation for the next. One that comes again has been copied, and we
/// cannot tell which holder is the thief, so the connection ends (RFC 9700, section 4.14.2).
async fn renew(
    authority: &Authority,
    connection: &Connection,
    generation: i64,
) -> Result<Connection, OAuthError> {
    let (transaction, now) = (authority.database.write().await?, authority.clock.now());
    let (id, next) = (&connection.id, generation + 1);
    let mut renewed = connections::advance(&transaction, id, next, now, now + UNUSED_FOR).await?;
    if renewed.is_none() && generation > 0 {
        let is_in_grace = |it: &Connection| it.generation == next && now < it.renewed_at + GRACE;
        renewed = connections::find(&transaction, id).await?.filter(is_in_grace);
    }
    match renewed {
        Some(_) => {
            clients::keep(&transaction, &connection.client_id, now + CLIENT_UNUSED_FOR).await?
        }
        None => _ = end_connection(&transaction, &connection.subject, id).await?,
    }
    transaction.commit().await?;
    renewed.map_or_else(ended, Ok)
}
