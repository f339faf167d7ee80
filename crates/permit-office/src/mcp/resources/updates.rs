//! Telling a connected host that an application has changed, in either protocol era.

use std::{collections::HashMap, sync::Mutex};

use lasthop_wire::codes;
use rmcp::{
    ErrorData, Peer, RoleServer,
    model::{ErrorCode, ResourceUpdatedNotificationParam},
    service::SubscriptionContext,
};
use tokio_util::task::AbortOnDropHandle;

use super::applications::application_at;
use crate::{
    feed::{MOST_LISTENERS_PER_CITIZEN, Revisions},
    mcp::handles::ResourceHandles,
    model::principal::Principal,
};

/// For revision 2026-07-28, where the updates last as long as the request.
pub async fn send_updates(
    handles: &ResourceHandles,
    caller: &Principal,
    context: SubscriptionContext,
) -> Result<(), ErrorData> {
    let uris = context.accepted().resource_subscriptions.clone().unwrap_or_default();
    let mut revisions = follow(handles, caller, uris).await?;
    let sending = async {
        while context.sink().notify_resource_updated(revisions.next().await).await.is_ok() {}
    };
    context.request_context().ct.run_until_cancelled(sending).await;
    Ok(())
}

/// A legacy session's subscriptions, by URI. They end with the session.
#[derive(Default)]
pub struct SessionSubscriptions(Mutex<HashMap<String, AbortOnDropHandle<()>>>);

impl SessionSubscriptions {
    pub async fn add(
        &self,
        handles: &ResourceHandles,
        caller: &Principal,
        uri: String,
        peer: Peer<RoleServer>,
    ) -> Result<(), ErrorData> {
        let mut revisions = follow(handles, caller, vec![uri.clone()]).await?;
        let sending = tokio::spawn(async move {
            let updated = ResourceUpdatedNotificationParam::new;
            while peer.notify_resource_updated(updated(revisions.next().await)).await.is_ok() {}
        });
        self.0.lock().expect("never poisoned").insert(uri, AbortOnDropHandle::new(sending));
        Ok(())
    }

    pub fn remove(&self, uri: &str) {
        self.0.lock().expect("never poisoned").remove(uri);
    }
}

async fn follow(
    handles: &ResourceHandles,
    caller: &Principal,
    uris: Vec<String>,
) -> Result<Revisions, ErrorData> {
    let too_many = || {
        let message = format!("a citizen may follow {MOST_LISTENERS_PER_CITIZEN} at once");
        ErrorData::new(ErrorCode(codes::EXHAUSTED), message, None)
    };
    if uris.len() > MOST_LISTENERS_PER_CITIZEN as usize {
        return Err(too_many());
    }
    let mut followed = Vec::new();
    for uri in uris {
        let application = application_at(handles, caller, &uri).await?;
        followed.push((uri, application));
    }
    Revisions::follow(handles.database.clone(), &handles.listeners, caller, followed)
        .ok_or_else(too_many)
}
