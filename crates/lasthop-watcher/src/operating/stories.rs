//! `lasthop why`: finds the people that a question is about, and gathers what is on record.

use std::sync::Arc;

use lasthop_channels::Address;
use lasthop_db::{Database, Result};
use lasthop_profiles::Links;

use super::reach;
use crate::{
    ledger::Profiles,
    model::{
        ids::{AddressHash, NoticeId},
        notice::Content,
        paging::Paging,
        person::Person,
        reach::Reach,
        story::{Records, Story},
    },
    store::{contact_changes, contacts, people, selections, stories, watches},
};

const MOST_PEOPLE: u32 = 20;
const MOST_NOTICES: u32 = 20;
/// Of one notice.
const MOST_DELIVERIES: u32 = 500;

#[derive(Clone)]
pub struct Stories {
    pub database: Arc<Database>,
    pub profiles: Arc<Profiles>,
}

impl Stories {
    /// `wanted` is a person's id or address. Or else it is the id of a watch or an event, or a
    /// value in either, such as a reference, and only the notices that it names are told of. With
    /// `before` older notices are listed, and the answer is still about the latest.
    pub async fn find(&self, wanted: &str, before: Option<NoticeId>) -> Result<Vec<Story>> {
        let (wanted, database) = (wanted.trim(), &self.database);
        let address = Address::parse(wanted).as_ref().map(AddressHash::of);
        let mut found =
            stories::people_known_as(database, wanted, address.as_ref(), MOST_PEOPLE).await?;
        let about = found.is_empty().then_some(wanted);
        if about.is_some() {
            found = stories::people_concerned(database, wanted, MOST_PEOPLE).await?;
        }
        let mut all = Vec::new();
        for id in found {
            if let Some(person) = people::find(database, &id).await? {
                let mut story = self.story(&person, about, None).await?;
                if before.is_some() {
                    let page = self.story(&person, about, before).await?;
                    (story.notices, story.older) = (page.notices, page.older);
                }
                all.push(story);
            }
        }
        Ok(all)
    }

    /// A suppression outlasts its person, so it is looked up by itself too.
    pub async fn suppressed(&self, typed: &str) -> Result<Option<Reach>> {
        match Address::parse(typed.trim()) {
            Some(address) => reach::if_suppressed(&self.database, &address).await,
            None => Ok(None),
        }
    }

    async fn story(
        &self,
        person: &Person,
        about: Option<&str>,
        before: Option<NoticeId>,
    ) -> Result<Story> {
        let (id, database) = (&person.id, &self.database);
        let mut reaches = Vec::new();
        for contact in contacts::of(database, id).await? {
            reaches.push(reach::of_contact(database, &contact).await?);
        }
        let (paging, mut deliveries) = (Paging::new(before, MOST_NOTICES), Vec::new());
        let mut notices = stories::notices(database, id, about, paging).await?;
        let older = paging.cut(&mut notices, |notice| notice.id);
        for notice in &notices {
            deliveries.extend(selections::of_notice(database, notice.id, MOST_DELIVERIES).await?);
        }
        let records = Records {
            person: id.clone(),
            contacts: reaches,
            removed: contact_changes::masked_of_removed(database, id).await?,
            watches: watches::of_person(database, id).await?,
            named: stories::watches(database, id, about).await?,
            deliveries,
            notices,
            older,
        };
        Ok(Story::of(records, |content| self.subject_of(content, person)))
    }

    fn subject_of(&self, content: &Content, person: &Person) -> String {
        let news = self.profiles.news_of(content, person, Some("en"));
        match self.profiles.profile_for(content) {
            Ok(profile) => profile.render(&news, Links::default()).subject,
            Err(fault) => fault.to_string(),
        }
    }
}
