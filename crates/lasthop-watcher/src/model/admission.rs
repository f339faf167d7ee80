//! Who may add, approve and remove a contact. A host is trusted. On the pages, a guest's addition
//! waits until one of the person's contacts approves it, because a source can make tickets and a
//! sign-up link can go astray.

use jiff::SignedDuration;
use lasthop_channels::Address;

use super::{
    contact::{AddedBy, Contact, ContactState},
    error::{Error, Result, invalid},
    ids::ContactId,
    link::Authority,
    person::PersonId,
};

/// Each addition on the pages sends the person's other contacts a message, so they are limited.
const MOST_ADDITIONS: u32 = 20;
pub const ADDITIONS_WINDOW: SignedDuration = SignedDuration::from_hours(24);

pub struct NewContact<'a> {
    pub person: &'a PersonId,
    pub address: &'a Address,
    pub is_confirmed: bool,
    pub awaits_approval: bool,
    pub added_by: AddedBy,
}

impl<'a> NewContact<'a> {
    pub fn by_host(person: &'a PersonId, address: &'a Address, is_verified: bool) -> Self {
        let is_confirmed = is_verified || !address.policy().needs_confirming;
        Self { person, address, is_confirmed, awaits_approval: false, added_by: AddedBy::Host }
    }
}

/// What becomes of an address that someone gives on the pages.
pub struct Offer<'a> {
    /// The contacts that it takes the place of.
    pub replaced: Vec<Contact>,
    pub admission: Admission<'a>,
}

pub enum Admission<'a> {
    Add(NewContact<'a>),
    /// The person has the address already, and it need wait for approval no longer.
    Approve(Contact),
    /// The person has the address already.
    Keep(Contact),
}

impl<'a> Offer<'a> {
    /// `contacts` are all that the person has.
    pub fn decide(
        person: &'a PersonId,
        mut contacts: Vec<Contact>,
        address: &'a Address,
        authority: Authority,
    ) -> Self {
        let needs_confirming = address.policy().needs_confirming;
        let awaits_approval = authority.needs_approval(&contacts);
        let same = contacts.extract_if(.., |contact| has_address(contact, address)).next();

        // An earlier address that has not been confirmed may have been mistyped.
        let is_correction = needs_confirming && !same.as_ref().is_some_and(Contact::is_theirs);
        // Dead contacts cannot approve a guest, who must not come to read their addresses.
        let is_takeover = authority != Authority::Owner && !awaits_approval && same.is_none();
        contacts.retain(|other| match other.is_theirs() {
            true => is_takeover,
            false => is_correction && other.address.kind() == address.kind(),
        });

        let admission = match same {
            Some(same) if same.awaits_approval && !awaits_approval => Admission::Approve(same),
            Some(same) => Admission::Keep(same),
            None => Admission::Add(NewContact {
                person,
                address,
                is_confirmed: !needs_confirming,
                awaits_approval,
                added_by: authority.adds_as(),
            }),
        };
        Self { replaced: contacts, admission }
    }
}

/// In any spelling, and with any keys.
pub fn has_address(contact: &Contact, address: &Address) -> bool {
    contact.address.canonical() == address.canonical()
}

pub fn check_room(contacts: &[Contact], most: u32) -> Result<()> {
    let alive = contacts.iter().filter(|contact| contact.state != ContactState::Dead);
    if alive.count() >= most as usize {
        return invalid(format!("a person can have at most {most} contacts"));
    }
    Ok(())
}

/// `added` is how many were added on the pages within [`ADDITIONS_WINDOW`].
pub fn check_additions(added: u32) -> Result<()> {
    if added >= MOST_ADDITIONS {
        return Err(Error::TooMany("too many contacts have been added today"));
    }
    Ok(())
}

/// For someone who has lost their contacts.
pub struct FreshStart<'a> {
    pub dropped: Vec<&'a Contact>,
    pub approved: Vec<&'a Contact>,
}

impl<'a> FreshStart<'a> {
    /// The `new` contacts are approved only if dropping the `old` leaves nobody to approve them.
    pub fn decide(contacts: &'a [Contact], old: &[ContactId], new: &[ContactId]) -> Self {
        let (dropped, mut kept): (Vec<_>, Vec<_>) =
            contacts.iter().partition(|contact| old.contains(&contact.id));
        let has_nobody = !kept.iter().any(|contact| contact.is_theirs());
        kept.retain(|contact| has_nobody && contact.awaits_approval && new.contains(&contact.id));
        Self { dropped, approved: kept }
    }
}

/// Whether a removed contact gets a last message, which says that it has been removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Farewell {
    None,
    Sent,
}

impl Farewell {
    /// For a removal on the pages. A contact is told unless the person themselves removed it.
    pub fn for_removal_by(authority: Authority, is_by_its_own_link: bool) -> Self {
        if authority == Authority::Owner || is_by_its_own_link { Self::None } else { Self::Sent }
    }
}

/// Whether removing `contact` would leave its person unreachable.
pub fn is_last_active(contact: &Contact, contacts: &[Contact]) -> bool {
    let mut active = contacts.iter().filter(|it| it.state == ContactState::Active);
    contact.state == ContactState::Active && active.all(|it| it.id == contact.id)
}

#[cfg(test)]
mod tests {
    use super::{ContactState::*, *};
    use crate::model::sample_people::{ada, browser, contact, email};

    /// Whether the new address replaces Ada's only contact, and whether it awaits approval.
    fn offer(address: Address, authority: Authority, first: ContactState) -> (bool, bool) {
        let (ada, contacts) = (ada(), vec![contact("first", email("ada"), first)]);
        let Offer { replaced, admission } = Offer::decide(&ada.id, contacts, &address, authority);
        let Admission::Add(new) = admission else { panic!("the address is new") };
        (!replaced.is_empty(), new.awaits_approval)
    }

    #[test]
    fn a_guests_address_awaits_approval_and_the_owners_does_not() {
        assert_eq!(offer(email("eve"), Authority::Ticket, Active), (false, true));
        assert_eq!(offer(email("eve"), Authority::Invitation, Unsubscribed), (false, true));
        assert_eq!(offer(email("ada2"), Authority::Owner, Active), (false, false));
    }

    #[test]
    fn an_unconfirmed_address_is_replaced_only_by_another_of_its_channel() {
        assert_eq!(offer(email("adah"), Authority::Ticket, Unconfirmed), (true, false));
        assert_eq!(offer(browser(), Authority::Ticket, Unconfirmed), (false, false));
    }

    #[test]
    fn a_dead_contact_is_removed_before_a_guest_can_read_it() {
        assert_eq!(offer(email("eve"), Authority::Ticket, Dead), (true, false));
        assert_eq!(offer(email("ada2"), Authority::Owner, Dead), (false, false));
    }

    #[test]
    fn starting_afresh_approves_nothing_while_a_contact_is_left_to_do_so() {
        let waiting = Contact { awaits_approval: true, ..contact("new", browser(), Unconfirmed) };
        let contacts =
            [contact("a", email("a"), Active), contact("b", email("b"), Active), waiting];
        let approved =
            |old: &[ContactId]| FreshStart::decide(&contacts, old, &["new".into()]).approved.len();
        assert_eq!(approved(&["a".into()]), 0);
        assert_eq!(approved(&["a".into(), "b".into()]), 1);
    }
}
