//! A client whose id is the URL of a document about it (Client ID Metadata Documents).

use std::net::IpAddr;

use axum::http::StatusCode;
use jiff::SignedDuration;
use lasthop_net::{Destinations, Guard, GuardedClient, SendError, read_capped};
use url::Url;

use super::{
    authority::Authority,
    client_metadata::{ClientMetadata, LARGEST_METADATA},
    errors::{OAuthError, refuse},
};
use crate::{
    rations::{Asker, Ration},
    store::clients::Client,
};

const LONGEST_ID: usize = 500;
const FETCHES: Ration = Ration {
    what: "documents",
    per_network: 120,
    in_all: 20_000,
    lasts: SignedDuration::from_hours(1),
};

/// `None` for the id of a registered client.
pub fn url_of(client_id: &str) -> Option<Url> {
    Url::parse(client_id).ok().filter(|url| url.has_host())
}

/// Anyone can name the URL, so it goes through the address guard, and no redirect is followed.
pub async fn fetch(
    authority: &Authority,
    id: &str,
    url: &Url,
    from: IpAddr,
) -> Result<Client, OAuthError> {
    // Parsing takes out dot segments, so an id that has any differs from its URL.
    if url.as_str() != id || url.path() == "/" || url.fragment().is_some() || id.len() > LONGEST_ID
    {
        return refuse(
            "invalid_client",
            "a client_id that is a URL has a path, and no fragment or dot segment",
        );
    }
    let asker = Asker::at(from, &authority.seals).await?;
    let transaction = authority.database.write().await?;
    if !FETCHES.take(&transaction, &asker, authority.clock.now()).await? {
        return Err(OAuthError::TooMany);
    }
    transaction.commit().await?;

    let document = match download(authority, id).await {
        Ok(Some(document)) => ClientMetadata::parse(&document)?,
        Err(SendError::Refused(why)) => {
            return refuse("invalid_client", format!("the client_id is refused: {why}"));
        }
        // No more than this, so that nobody can probe other servers through us.
        _ => return refuse("invalid_client", "the client's document cannot be fetched"),
    };
    if document.client_id.as_deref() != Some(id) {
        return refuse("invalid_client", "the document's client_id is not its own URL");
    }
    if document
        .token_endpoint_auth_method
        .as_ref()
        .is_some_and(|it| it.starts_with("client_secret"))
    {
        return refuse("invalid_client", "a client with a document has no shared secret");
    }
    document.into_client(id.to_owned())
}

async fn download(authority: &Authority, url: &str) -> Result<Option<Vec<u8>>, SendError> {
    let client = GuardedClient::new(Guard::new(&authority.network, Destinations::AnyHost))?;
    let response = client.get(url).await?;
    if response.status() != StatusCode::OK {
        return Ok(None);
    }
    Ok(read_capped(response, LARGEST_METADATA).await?)
}
