//! The links to a person's own pages, and what each lets its reader do. There is no sign-in: a
//! signed link is the proof.

use jiff::{SignedDuration, Timestamp};
use lasthop_db::{Reader, Result, Transaction, sql};

use crate::{
    contacts::{self, AddedBy, Contact},
    people::{self, Person},
    signer::Purpose,
    watcher::Watcher,
};

const SIGNUP_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A ticket's link for someone who has signed up before, and so has something to lose.
const RETURN_LASTS: SignedDuration = SignedDuration::from_hours(1);

/// What a link proves, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    /// A host's sign-up link, which may have passed through a model. It only adds contacts.
    Invitation,
    /// A source's word, which also opens the settings. The source may have come itself.
    Ticket,
    /// One of the person's contacts. Only it reads addresses, and approves additions.
    Owner,
}

impl Authority {
    pub fn adds_as(self) -> AddedBy {
        if self == Self::Owner { AddedBy::Owner } else { AddedBy::Guest }
    }
}

/// What is behind a link that we have signed.
pub enum Opened {
    Live {
        person: Person,
        authority: Authority,
        contact_id: Option<String>,
    },
    /// A contact has been confirmed since it was made.
    Spent(Person),
    Expired(Person),
    /// It belonged to a contact that has been removed.
    Removed(Person),
    Erased,
}

/// What a link that belongs to no contact holds.
pub struct Pass {
    handle: String,
    until: i64,
    round: i64,
    authority: Authority,
}

impl Pass {
    pub fn new(person: &Person, authority: Authority, made_at: Timestamp) -> Self {
        let is_return = authority == Authority::Ticket && person.link_round > 0;
        let until = (made_at + if is_return { RETURN_LASTS } else { SIGNUP_LASTS }).as_second();
        Self { handle: person.handle.clone(), until, round: person.link_round, authority }
    }

    fn write(&self) -> String {
        let Self { handle, until, round, authority } = self;
        let mark = if *authority == Authority::Ticket { "-t" } else { "" };
        format!("{handle}-{until}-{round}{mark}")
    }
}

/// Ends the person's sign-up links, and the links that tickets have led to.
pub async fn spend(transaction: &Transaction, person: &str) -> Result<()> {
    let update = sql("UPDATE people SET link_round = link_round + 1 WHERE id = $1");
    update.bind(person).run(transaction).await.map(drop)
}

/// A link may hold the handle or a contact's id of someone who has been joined with another.
pub async fn unalias(reader: &Reader, id: &str) -> Result<String> {
    let alias = sql("SELECT stands_for FROM aliases WHERE id = $1").bind(id);
    Ok(alias.optional(reader, |row| row.get("stands_for")).await?.unwrap_or(id.to_owned()))
}

impl Watcher {
    /// For a mail or a push. It lasts only as long as that contact, which may turn out to be a stranger's.
    pub fn manage_path_by_contact(&self, contact_id: &str) -> String {
        self.signer.link(Purpose::Manage, contact_id)
    }

    pub fn path_with(&self, purpose: Purpose, pass: &Pass) -> String {
        self.signer.link(purpose, &pass.write())
    }

    pub fn signup_url(&self, person: &Person) -> String {
        let pass = Pass::new(person, Authority::Invitation, self.clock.now());
        self.settings.public_url.join(&self.path_with(Purpose::Signup, &pass))
    }

    /// `signed` is a contact's id, or a [`Pass`] as it is written.
    pub async fn open_link(&self, purpose: Purpose, signed: &str) -> Result<Opened> {
        let mut parts = signed.split('-');
        let id = unalias(&self.database, parts.next().unwrap_or_default()).await?;
        let Some(person) = people::with_handle(&self.database, &id).await? else {
            return open_by_contact(&self.database, &id).await;
        };
        let [until, round] = [(); 2].map(|()| parts.next().and_then(|it| it.parse::<i64>().ok()));
        let is_by_ticket = purpose == Purpose::Manage || parts.next().is_some();
        let authority = if is_by_ticket { Authority::Ticket } else { Authority::Invitation };
        Ok(match until {
            Some(until) if until < self.clock.now().as_second() => Opened::Expired(person),
            _ if round.unwrap_or(0) != person.link_round => Opened::Spent(person),
            _ => Opened::Live { person, authority, contact_id: None },
        })
    }
}

async fn open_by_contact(reader: &Reader, id: &str) -> Result<Opened> {
    let Some((person, _)) = contacts::trace(reader, id).await? else { return Ok(Opened::Erased) };
    let Some(person) = people::known_as(reader, &person).await? else { return Ok(Opened::Erased) };
    let all = contacts::of(reader, person.id.as_str()).await?;
    let Some(place) = all.iter().position(|it| it.id == id && it.is_theirs()) else {
        return Ok(Opened::Removed(person));
    };
    let (earlier, contact) = (&all[..place], &all[place]);
    // It was let in while an address awaited its confirmation, so that address never approved it.
    let is_guest_browser = !contact.is_email()
        && contact.added_by == AddedBy::Guest
        && earlier.iter().any(Contact::is_email);
    let authority = if is_guest_browser { Authority::Ticket } else { Authority::Owner };
    Ok(Opened::Live { person, authority, contact_id: Some(id.to_owned()) })
}
