//! An address gets one mail that asks its owner to confirm it, and nothing else until they have.
//! Anyone can type a stranger's address, so those mails have a quota until one is answered.

use jiff::{SignedDuration, Timestamp};

use super::contact::{Contact, ContactState};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const A_DAY_FOR_AN_ADDRESS: u32 = 3;
const A_DAY_FOR_AN_ASKER: u32 = 10;
const BEFORE_ANOTHER: SignedDuration = SignedDuration::from_mins(10);
/// An unsubscribed address gets one request in this time, and only from a sign-up page.
pub const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
/// For this long a second tap on the link gets the manage link too. After that the mail opens nothing.
const LEADS_TO_MANAGE_FOR: SignedDuration = SignedDuration::from_mins(10);
pub const CODE_LASTS: SignedDuration = SignedDuration::from_hours(1);
pub const GUESSES_AT_A_CODE: u32 = 5;

/// At most `most` requests since `since`.
pub struct Quota {
    pub since: Timestamp,
    pub most: u32,
}

/// The conditions on which a contact gets another request to confirm.
pub struct Limits {
    /// A request that was sent after this is still awaiting its answer, so none is added.
    pub awaited_since: Timestamp,
    pub for_address: Quota,
    pub for_asker: Quota,
}

impl Limits {
    /// `None` if the contact is not to be asked at all. A host is trusted not to pester, but only
    /// someone at the pages may ask an address that is suppressed.
    pub fn of(contact: &Contact, is_from_pages: bool, now: Timestamp) -> Option<Self> {
        if contact.awaits_approval || !contact.address.policy().needs_confirming {
            return None;
        }
        let (window, most) = match (contact.state, is_from_pages) {
            (ContactState::Unconfirmed, _) | (ContactState::Dead, true) => {
                (DAY, A_DAY_FOR_AN_ADDRESS)
            }
            (ContactState::Active, _) | (_, false) => return None,
            (ContactState::Unsubscribed, true) => (REMEMBERED_FOR, 1),
        };
        Some(Self {
            // Someone who types the address again, a while later, has not found the first mail.
            awaited_since: if is_from_pages { now - BEFORE_ANOTHER } else { Timestamp::UNIX_EPOCH },
            for_address: Quota { since: now - window, most },
            for_asker: Quota { since: now - DAY, most: A_DAY_FOR_AN_ASKER },
        })
    }
}

/// Whether the link in the contact's confirmation mail still leads on to the manage page.
pub fn leads_to_manage(contact: &Contact, now: Timestamp) -> bool {
    contact.confirmed_at >= Some(now - LEADS_TO_MANAGE_FOR)
}

#[cfg(test)]
mod tests {
    use super::{ContactState::*, *};
    use crate::model::sample_people::{contact, email};

    #[test]
    fn only_someone_at_the_pages_may_ask_a_suppressed_address() {
        for (state, by_host, from_pages) in [
            (Unconfirmed, Some(3), Some(3)),
            (Active, None, None),
            (Dead, None, Some(3)),
            (Unsubscribed, None, Some(1)),
        ] {
            let (contact, now) = (contact("mail", email("ada"), state), Timestamp::UNIX_EPOCH);
            let most =
                |is_from_pages| Some(Limits::of(&contact, is_from_pages, now)?.for_address.most);
            assert_eq!((most(false), most(true)), (by_host, from_pages), "{state}");
        }
    }
}
