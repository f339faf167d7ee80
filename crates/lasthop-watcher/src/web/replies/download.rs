//! A person's copy of their data. Unlike the API, it gives their addresses.

use lasthop_channels::Address;
use serde::Serialize;
use serde_json::{Map, Value};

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
    watches: Vec<Watch>,
    notices: Vec<Notice>,
    /// By the notice's id.
    notice_contents: Map<String, Value>,
}

#[derive(Serialize)]
struct WithAddress {
    id: ContactId,
    state: ContactState,
    address: Address,
}

impl From<Export> for Download {
    fn from(export: Export) -> Self {
        let contents = export.notice_contents.into_iter();
        Self {
            person: export.person.into(),
            contacts: export.contacts.into_iter().map(WithAddress::from).collect(),
            removed_contacts: export.removed_contacts,
            watches: export.watches.into_iter().map(Watch::from).collect(),
            notices: export.notices.into_iter().map(Notice::from).collect(),
            notice_contents: contents.map(|(id, data)| (id.to_string(), data)).collect(),
        }
    }
}

impl From<Contact> for WithAddress {
    fn from(Contact { id, state, address, .. }: Contact) -> Self {
        Self { id, state: state.into(), address }
    }
}
