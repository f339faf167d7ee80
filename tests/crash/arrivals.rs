//! What has reached each channel, and between which faults.

use std::collections::{HashMap, HashSet, hash_map::Entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Email,
    Push,
    Ntfy,
    Sms,
    Webhook,
    Command,
}

impl Channel {
    pub const OF_EVERYONE: [Self; 2] = [Self::Email, Self::Push];
    /// Only those who sign up through the API have these, but for the first, whose rows are copied.
    pub const OF_SOME: [Self; 4] = [Self::Ntfy, Self::Sms, Self::Webhook, Self::Command];
}

#[derive(Default)]
pub struct Arrivals {
    /// By channel and citizen.
    messages: HashMap<(Channel, usize), Message>,
    /// Each fault so far, in words.
    faults: Vec<String>,
    /// By the place of their fault in `faults`.
    repeats: HashMap<usize, usize>,
}

struct Message {
    /// Of all its copies. A push has no subject that we can read.
    ids: HashSet<String>,
    subjects: HashSet<String>,
    copies: usize,
    /// The first fault after its latest copy, which is to blame if another copy comes.
    next_fault: usize,
}

#[derive(Default)]
pub struct Totals {
    pub reached: usize,
    pub repeats: usize,
    pub with_another_id: usize,
}

impl Arrivals {
    /// `contact` is an address or an endpoint, whose only digits are the citizen's number.
    pub fn add(&mut self, channel: Channel, contact: &str, id: &str, subject: Option<&str>) {
        let citizen = contact.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
        let next_fault = self.faults.len();
        let message = match self.messages.entry((channel, citizen)) {
            Entry::Occupied(known) => {
                *self.repeats.entry(known.get().next_fault).or_default() += 1;
                known.into_mut()
            }
            Entry::Vacant(new) => {
                let (ids, subjects) = Default::default();
                new.insert(Message { ids, subjects, copies: 0, next_fault })
            }
        };
        message.ids.insert(id.into());
        message.subjects.extend(subject.map(String::from));
        (message.copies, message.next_fault) = (message.copies + 1, next_fault);
    }

    /// Call it once all that was under way has arrived, and before the victim is back.
    pub fn note_fault(&mut self, what: &str) {
        self.faults.push(what.into());
    }

    /// On all channels, without repeats.
    pub fn count(&self) -> usize {
        self.messages.len()
    }

    pub fn totals(&self, channel: Channel) -> Totals {
        let mut totals = Totals::default();
        for (_, message) in self.messages.iter().filter(|((it, _), _)| *it == channel) {
            totals.reached += 1;
            totals.repeats += message.copies - 1;
            totals.with_another_id += usize::from(message.ids.len() > 1);
        }
        totals
    }

    /// Each with its citizen.
    pub fn subjects(&self) -> impl Iterator<Item = (usize, &str)> {
        self.messages.iter().flat_map(|(&(_, citizen), message)| {
            message.subjects.iter().map(move |subject| (citizen, subject.as_str()))
        })
    }

    /// The fault that repeated the most messages, on all channels together, and how many.
    pub fn worst_fault(&self) -> Option<(&str, usize)> {
        let (&fault, &repeats) = self.repeats.iter().max_by_key(|(_, repeats)| **repeats)?;
        Some((self.faults.get(fault).map_or("no fault", String::as_str), repeats))
    }
}
