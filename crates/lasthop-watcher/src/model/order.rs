//! A person may put their contacts in order. The next is used only if the notice is still unseen.

use jiff::SignedDuration;

use super::{contact::Contact, ids::ContactId};

pub const USUAL_WAIT: SignedDuration = SignedDuration::from_mins(15);

/// With no places, all are told at once.
pub struct Order {
    pub places: Vec<(ContactId, u32)>,
    pub next_after: SignedDuration,
}

/// How long each contact waits, or `None` if they are in no order. One with no place comes last.
pub fn waits_of(contacts: &[Contact]) -> Option<Vec<SignedDuration>> {
    let step = contacts.iter().find_map(|it| it.turn)?.next_after;
    let place_of = |contact: &Contact| contact.turn.map_or(u32::MAX, |it| it.place);
    let mut places = Vec::from_iter(contacts.iter().map(place_of));
    places.sort_unstable();
    places.dedup();
    Some(
        contacts
            .iter()
            .map(|it| step * places.partition_point(|&place| place < place_of(it)) as i32)
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{
        contact::{ContactState::Active, Turn},
        sample_people::{contact, email},
    };

    #[test]
    fn a_place_that_is_empty_costs_no_wait_and_a_contact_with_none_comes_last() {
        let at = |place: Option<u32>| Contact {
            turn: place.map(|place| Turn { place, next_after: USUAL_WAIT }),
            ..contact("id", email("ada"), Active)
        };
        let waits = waits_of(&[None, Some(5), Some(2), Some(5)].map(at));
        assert_eq!(waits, Some([2, 1, 0, 1].map(|steps| USUAL_WAIT * steps).into()));
        assert_eq!(waits_of(&[at(None)]), None);
    }
}
