//! What a link to a person's pages proves, and so what its reader may do. There is no sign-in: a
//! signed link is the proof.

use std::fmt;

use jiff::{SignedDuration, Timestamp};

use super::{
    contact::{AddedBy, Contact},
    ids::{ContactId, PersonHandle},
    person::{Person, PersonId},
    signer::Purpose,
};

const SIGNUP_LASTS: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A ticket's link for someone who has signed up before, and so has something to lose.
const RETURN_LASTS: SignedDuration = SignedDuration::from_hours(1);

/// A short link is this many digits of its message's id.
pub const SHORT_LINK_DIGITS: usize = 16;

/// What a link proves, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Authority {
    /// A host's sign-up link, which may have passed through a model. It only adds contacts.
    Invitation,
    /// A source's ticket, which also opens the settings. The source itself may be using it.
    Ticket,
    /// A link that was sent to one of the person's contacts.
    Owner,
}

impl Authority {
    pub fn adds_as(self) -> AddedBy {
        if self == Self::Owner { AddedBy::Owner } else { AddedBy::Guest }
    }

    pub fn may_manage(self) -> bool {
        self >= Self::Ticket
    }

    /// In full, on the pages or in the download.
    pub fn may_read_addresses(self) -> bool {
        self == Self::Owner
    }

    pub fn may_approve(self) -> bool {
        self == Self::Owner
    }

    pub fn may_start_afresh(self) -> bool {
        self == Self::Ticket
    }

    pub fn may_remove(self, person: &PersonId, contact: &Contact) -> bool {
        contact.person == *person && (self.may_manage() || !contact.is_theirs())
    }

    /// Whether a contact that is added now must wait for one of `contacts` to approve it.
    pub fn needs_approval(self, contacts: &[Contact]) -> bool {
        !self.may_approve() && contacts.iter().any(Contact::can_approve)
    }
}

/// What is behind a link that we have signed.
pub enum Opened {
    Live {
        person: Person,
        authority: Authority,
        /// The contact that the link was sent to. The link lasts only as long as that contact.
        contact_id: Option<ContactId>,
    },
    /// A contact has been confirmed since the link was made.
    Spent(Person),
    Expired(Person),
    /// The link was sent to a contact that has been removed.
    Removed(Person),
    Erased,
}

impl Opened {
    /// For a link that was sent to the contact `id`. `contacts` are the person's, oldest first.
    pub fn by_contact(person: Person, contacts: &[Contact], id: ContactId) -> Self {
        let Some(place) = contacts.iter().position(|it| it.id == id && it.is_theirs()) else {
            return Self::Removed(person);
        };
        let (earlier, contact) = (&contacts[..place], &contacts[place]);
        let needs_confirming = |contact: &Contact| contact.address.policy().needs_confirming;
        // A guest added it while an earlier address awaited confirmation, so nobody approved it.
        let is_unapproved = !needs_confirming(contact)
            && contact.added_by == AddedBy::Guest
            && earlier.iter().any(needs_confirming);
        let authority = if is_unapproved { Authority::Ticket } else { Authority::Owner };
        Self::Live { person, authority, contact_id: Some(id) }
    }
}

/// The signed part of a link that belongs to no contact, such as `p_1f2e-1790000000-0-t`.
pub struct Pass {
    handle: PersonHandle,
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
}

impl fmt::Display for Pass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { handle, until, round, authority } = self;
        let mark = if *authority == Authority::Ticket { "-t" } else { "" };
        write!(out, "{handle}-{until}-{round}{mark}")
    }
}

/// The signed part of a link, as it comes back: a [`Pass`], or only a contact's id.
pub struct Claims<'a> {
    /// A person's handle, or a contact's id.
    pub id: &'a str,
    until: Option<i64>,
    round: Option<i64>,
    has_ticket_mark: bool,
}

impl<'a> Claims<'a> {
    pub fn parse(signed: &'a str) -> Self {
        let mut parts = signed.split('-');
        let id = parts.next().unwrap_or_default();
        let [until, round] = [(); 2].map(|()| parts.next().and_then(|it| it.parse().ok()));
        Self { id, until, round, has_ticket_mark: parts.next().is_some() }
    }

    /// For a link whose id is the handle of `person`.
    pub fn open(&self, person: Person, purpose: Purpose, now: Timestamp) -> Opened {
        let is_by_ticket = purpose == Purpose::Manage || self.has_ticket_mark;
        let authority = if is_by_ticket { Authority::Ticket } else { Authority::Invitation };
        match self.until {
            Some(until) if until < now.as_second() => Opened::Expired(person),
            _ if self.round.unwrap_or(0) != person.link_round => Opened::Spent(person),
            _ => Opened::Live { person, authority, contact_id: None },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{
        contact::ContactState::Active,
        sample_people::{ada, browser, contact, email},
    };

    fn proven_by(opened: Opened) -> Option<Authority> {
        if let Opened::Live { authority, .. } = opened { Some(authority) } else { None }
    }

    #[test]
    fn a_pass_proves_what_it_was_made_with_until_it_expires_or_is_spent() {
        let now = Timestamp::UNIX_EPOCH;
        for authority in [Authority::Invitation, Authority::Ticket] {
            let signed = Pass::new(&ada(), authority, now).to_string();
            let open = |person, time| Claims::parse(&signed).open(person, Purpose::Signup, time);
            assert_eq!(proven_by(open(ada(), now + SIGNUP_LASTS)), Some(authority));
            assert!(matches!(open(ada(), now + SIGNUP_LASTS * 2), Opened::Expired(_)));
            assert!(matches!(open(Person { link_round: 1, ..ada() }, now), Opened::Spent(_)));
        }
    }

    #[test]
    fn a_guests_browser_that_came_after_an_address_does_not_prove_the_owner() {
        let mut contacts =
            [contact("mail", email("ada"), Active), contact("browser", browser(), Active)];
        let by = |all: &[Contact], id: &str| proven_by(Opened::by_contact(ada(), all, id.into()));
        assert_eq!(by(&contacts, "mail"), Some(Authority::Owner));
        assert_eq!(by(&contacts, "browser"), Some(Authority::Ticket));
        assert_eq!(by(&contacts, "removed"), None);
        contacts.reverse();
        assert_eq!(by(&contacts, "browser"), Some(Authority::Owner));
    }
}
