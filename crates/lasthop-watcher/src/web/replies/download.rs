//! A person's copy of their data. Unlike the API, it gives their addresses.

use lasthop_channels::{Masked, ntfy::Topic};
use lasthop_signin::Connection;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    notices::Notice,
    people::{ContactState, Person},
    watches::Watch,
};
use crate::{
    model::{contact::Contact, ids::ContactId},
    people::{Export, Notices},
};

#[derive(Serialize)]
pub struct Download {
    person: Person,
    contacts: Vec<WithAddress>,
    removed_contacts: Vec<String>,
    /// When they signed in, by the source's name.
    sign_ins: Map<String, Value>,
    assistants: Vec<Connection>,
    watches: Vec<Watch>,
    notices: Vec<Notice>,
    /// By the notice's id.
    notice_contents: Map<String, Value>,
    notice_details: Map<String, Value>,
    /// What waits to be told, by the watch's id.
    held_news: Map<String, Value>,
}

#[derive(Serialize)]
struct WithAddress {
    id: ContactId,
    state: ContactState,
    address: Value,
}

impl Download {
    pub fn of(export: Export, notices: &Notices) -> Self {
        Self {
            person: export.person.into(),
            contacts: export.contacts.into_iter().map(WithAddress::from).collect(),
            removed_contacts: export.removed_contacts,
            sign_ins: export
                .sign_ins
                .iter()
                .map(|(name, at)| (name.to_string(), json!(at)))
                .collect(),
            assistants: export.assistants,
            watches: export.watches.into_iter().map(Watch::from).collect(),
            notices: export.notices.into_iter().map(|it| Notice::of(it, notices)).collect(),
            notice_contents: by_id(export.notice_contents),
            notice_details: by_id(export.notice_details),
            held_news: by_id(export.held_news),
        }
    }
}

fn by_id(all: Vec<(impl ToString, Value)>) -> Map<String, Value> {
    all.into_iter().map(|(id, value)| (id.to_string(), value)).collect()
}

impl From<Contact> for WithAddress {
    fn from(Contact { id, state, address, .. }: Contact) -> Self {
        // The others may hold a secret of the host's.
        let is_theirs = address.policy().is_private || Topic::try_from(address.clone()).is_ok();
        let address = if is_theirs { json!(address) } else { json!(Masked::of(&address)) };
        Self { id, state: state.into(), address }
    }
}
