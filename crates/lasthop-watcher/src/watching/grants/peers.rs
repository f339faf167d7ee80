//! Talks to a source as a person who has signed in to it.

use std::sync::Arc;

use futures_util::future::join_all;
use lasthop_db::Result;
use lasthop_mcp_client::{Error as ClientError, Peer};

use super::{handle::Grants, refreshing::Tokens};
use crate::{
    model::{grant::Grant, person::PersonId},
    store,
    watching::sources::{Description, Patience, Source, SourceError},
};

impl Grants {
    pub fn peer(&self, source: &Source, grant: Option<&Grant>) -> Result<Arc<Peer>, SourceError> {
        // The name may stand for another server by now.
        let origin = source.url().map(|url| url.origin().ascii_serialization());
        let grant = grant.filter(|it| !it.has_ended() && Some(&it.origin) == origin.as_ref());
        let id = &grant.ok_or(ClientError::SignedOut)?.id;
        let tokens = Arc::new(Tokens { grants: self.clone(), id: id.clone() });
        Ok(source.live.client.peer_signed_in(id.as_str(), tokens)?)
    }

    /// As that person sees them, where they have signed in.
    pub async fn describe(
        &self,
        sources: Vec<&Source>,
        person: Option<&PersonId>,
        patience: Patience,
    ) -> Result<Vec<Description>> {
        let grants = match person {
            Some(person) => store::grants::of_person(&self.database, person).await?,
            None => Vec::new(),
        };
        let described = sources.into_iter().map(|source| {
            let peer = match grants.iter().find(|grant| grant.source == source.name) {
                None => Ok(source.live.client.peer().clone()),
                grant => self.peer(source, grant),
            };
            source.describe(peer, patience, self.clock.now())
        });
        Ok(join_all(described).await)
    }
}
