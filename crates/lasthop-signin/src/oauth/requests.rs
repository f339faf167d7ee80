//! Checks an authorization request, before anyone is asked to sign in.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    authority::Authority,
    client_documents,
    errors::{OAuthError, refuse},
    parameters::Parameters,
    redirects,
};
use crate::store::clients::{self, Client};

const LONGEST_STATE: usize = 2000;
/// Of a SHA-256 hash in base64.
const CHALLENGE_LENGTH: usize = 43;

/// A client's wish to connect, which has passed every check.
#[derive(Serialize, Deserialize)]
pub struct ConnectionRequest {
    pub(super) client_id: String,
    pub(super) client_name: String,
    pub(super) way_back: WayBack,
    pub(super) challenge: String,
}

/// Where the answer goes. It is one of the client's own redirects.
#[derive(Serialize, Deserialize)]
pub struct WayBack {
    pub uri: String,
    state: Option<String>,
}

/// With no way back, only the person can be told.
pub struct Rejection(pub OAuthError, pub Option<WayBack>);

impl WayBack {
    pub fn url(&self) -> Url {
        self.uri.parse().expect("it was checked")
    }

    /// `iss` tells the client which server has answered (RFC 9207).
    pub fn with(&self, authority: &Authority, answer: &[(&str, &str)]) -> String {
        let mut url = self.url();
        url.query_pairs_mut()
            .extend_pairs(answer)
            .extend_pairs(self.state.as_ref().map(|state| ("state", state)))
            .append_pair("iss", &authority.issuer());
        url.into()
    }
}

pub async fn check(
    authority: &Authority,
    asked: &Parameters,
    from: IpAddr,
) -> Result<ConnectionRequest, Rejection> {
    let client = client_of(authority, asked, from).await.map_err(|it| Rejection(it, None))?;
    let way_back = way_back(&client, asked).map_err(|it| Rejection(it, None))?;
    match challenge(authority, asked) {
        Ok(challenge) => Ok(ConnectionRequest {
            client_id: client.id,
            client_name: client.name,
            way_back,
            challenge,
        }),
        Err(error) => Err(Rejection(error, Some(way_back))),
    }
}

async fn client_of(
    authority: &Authority,
    asked: &Parameters,
    from: IpAddr,
) -> Result<Client, OAuthError> {
    let id = asked.required("client_id")?;
    if let Some(url) = client_documents::url_of(id) {
        return client_documents::fetch(authority, id, &url, from).await;
    }
    let client = clients::find(&authority.database, id).await?;
    client.map_or_else(|| refuse("invalid_client", "there is no such client: register again"), Ok)
}

fn way_back(client: &Client, asked: &Parameters) -> Result<WayBack, OAuthError> {
    let uri = match (asked.optional("redirect_uri")?, &client.redirect_uris[..]) {
        (Some(uri), all) if all.iter().any(|registered| redirects::matches(registered, uri)) => uri,
        (None, [only]) => only,
        _ => return refuse("invalid_request", "redirect_uri is not one that the client has named"),
    };
    let state = asked.optional("state")?;
    if state.is_some_and(|state| state.len() > LONGEST_STATE) {
        return refuse("invalid_request", format!("state is over {LONGEST_STATE} bytes"));
    }
    Ok(WayBack { uri: uri.to_owned(), state: state.map(str::to_owned) })
}

/// There are no scopes: a connection may do all that its person may do at `/mcp`.
fn challenge(authority: &Authority, asked: &Parameters) -> Result<String, OAuthError> {
    if asked.required("response_type")? != "code" {
        return refuse("unsupported_response_type", "response_type must be code");
    }
    if !asked.all("resource").all(|named| authority.is_resource(named)) {
        return refuse("invalid_target", format!("resource must be {}", authority.resource()));
    }
    let challenge = asked.required("code_challenge")?;
    if asked.optional("code_challenge_method")? != Some("S256")
        || challenge.len() != CHALLENGE_LENGTH
    {
        return refuse("invalid_request", "PKCE is needed, with code_challenge_method S256");
    }
    Ok(challenge.to_owned())
}
