//! A person's right to a copy of their data.

use jiff::Timestamp;
use lasthop_db::{Reader, Result};
use lasthop_signin::Connection;
use serde_json::Value;

use super::connections_of;
use crate::{
    model::{
        contact::Contact,
        ids::{NoticeId, WatchId},
        notice::Notice,
        paging::Paging,
        person::Person,
        source::SourceName,
        watch::Watch,
    },
    store::{contact_changes, contacts, export, grants, listings},
    watching::watches_of,
};

pub struct Export {
    pub person: Person,
    pub contacts: Vec<Contact>,
    /// Their masked addresses, which is all that is kept.
    pub removed_contacts: Vec<String>,
    /// The sources that they have signed in to, and when.
    pub sign_ins: Vec<(SourceName, Timestamp)>,
    pub assistants: Vec<Connection>,
    pub watches: Vec<Watch>,
    pub notices: Vec<Notice>,
    pub notice_contents: Vec<(NoticeId, Value)>,
    pub notice_details: Vec<(NoticeId, Value)>,
    pub held_news: Vec<(WatchId, Value)>,
}

impl Export {
    pub async fn of(reader: &Reader, person: Person) -> Result<Self> {
        let id = &person.id;
        let grants = grants::of_person(reader, id).await?;
        Ok(Self {
            sign_ins: grants.into_iter().map(|it| (it.source, it.created_at)).collect(),
            assistants: connections_of(reader, id).await?,
            contacts: contacts::of(reader, id).await?,
            notice_contents: export::notice_contents(reader, id).await?,
            notice_details: export::notice_details(reader, id).await?,
            held_news: export::held_news(reader, id).await?,
            removed_contacts: contact_changes::masked_of_removed(reader, id).await?,
            watches: watches_of(reader, id).await?,
            notices: listings::of_person(reader, id, Paging::new(None, u32::MAX)).await?.notices,
            person,
        })
    }
}
