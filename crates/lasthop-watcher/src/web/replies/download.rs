//! A person's copy of their data. Unlike the API, it gives their addresses.

use lasthop_channels::Address;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{
    notices::Notice,
    people::{ContactState, Person},
    watches::Watch,
};
use crate::{
    model::{contact::Contact, ids::ContactId},
    people::Export,
};

#[derive(Serialize)]
pub struct Download {
    person: Person,
    contacts: Vec<WithAddress>,
    removed_contacts: Vec<String>,
    /// When they signed in, by the source's name.
    sign_ins: Map<String, Value>,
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
    address: Address,
}

impl From<Export> for Download {
    fn from(export: Export) -> Self {
        Self {
            person: export.person.into(),
            contacts: export.contacts.into_iter().map(WithAddress::from).collect(),
            removed_contacts: export.removed_contacts,
            sign_ins: export
                .sign_ins
                .iter()
                .map(|(name, at)| (name.to_string(), json!(at)))
                .collect(),
            watches: export.watches.into_iter().map(Watch::from).collect(),
            notices: export.notices.into_iter().map(Notice::from).collect(),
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
        Self { id, state: state.into(), address }
    }
}
