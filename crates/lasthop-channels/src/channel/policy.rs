//! How the watcher is to treat a channel's addresses.

use std::num::NonZeroU16;

use jiff::SignedDuration;

/// It has no `Default`, so that each channel gives every answer.
#[derive(Clone, Copy)]
pub struct Policy {
    /// A message may wake the person, so quiet hours hold it.
    pub disturbs: bool,
    /// Under escalation a notice goes here at once, while the person's other contacts wait.
    pub goes_first: bool,
    /// Anyone can give a stranger's address, or mistype their own. So the address gets a request to
    /// confirm, and nothing else until that is answered.
    pub needs_confirming: bool,
    /// An operator may lift the address's suppression, since a dead address can come back to life.
    pub can_be_restored: bool,
    /// A message may come back, and its id proves that the report is genuine. So only a channel
    /// that keeps its ids secret may set this.
    pub can_bounce: bool,
    /// The address works only with the signing key that was the newest when it was made.
    pub is_tied_to_key: bool,
    /// The script of our pages makes the address, and replaces it once it is dead.
    pub lives_in_browser: bool,
    /// Only its owner reads it. Any other channel gets no code, and no way to the manage page.
    pub is_private: bool,
    /// A message has little room. Its link is a short one, and its address is confirmed by a code.
    pub is_short: bool,
}

impl Policy {
    /// For an address that we or a host have made, and that others may read.
    pub(crate) const SHARED: Self = Self {
        disturbs: true,
        goes_first: false,
        needs_confirming: false,
        can_be_restored: true,
        can_bounce: false,
        is_tied_to_key: false,
        lives_in_browser: false,
        is_private: false,
        is_short: false,
    };
}

/// What an address is called where it is not shown in full.
pub enum Label {
    /// The address, masked.
    Text(String),
    /// Ids in the language files, for an address that people never read.
    Message {
        /// For the middle of a sentence, in a message to the person's other contacts.
        inline: &'static str,
        /// For the person's pages. It gets the `$date` on which the contact was added.
        dated: &'static str,
    },
}

/// For one lane.
#[derive(Clone, Copy)]
pub struct Limits {
    pub concurrency: NonZeroU16,
    /// The least time between two messages.
    pub spacing: Option<SignedDuration>,
    pub ration: Option<Ration>,
}

/// For a channel whose messages cost money: how many it may send in 24 hours.
#[derive(Clone, Copy)]
pub struct Ration {
    pub in_all: u32,
    pub to_one_address: u32,
    /// Anyone can cause these, so they must not be able to use up the whole.
    pub confirmations: u32,
}

impl Limits {
    pub(crate) fn at_once(concurrency: NonZeroU16) -> Self {
        Self { concurrency, spacing: None, ration: None }
    }
}
