//! Whether a contact gets notices, and if not, why.

use lasthop_channels::Address;
use serde::Serialize;

use super::{
    contact::{Contact, ContactState},
    delivery::DeliveryState,
    ids::AddressHash,
    suppression::Suppressed,
};

#[derive(Serialize)]
pub struct Reach {
    pub to: String,
    pub state: ContactState,
    /// Why the contact is not active.
    pub cause: Option<String>,
    /// The address, if an operator can help by restoring it.
    #[serde(skip)]
    pub restorable: Option<AddressHash>,
}

impl Reach {
    pub fn suppressed(address: &Address, Suppressed { state, reason }: Suppressed) -> Self {
        let restorable = address.policy().can_be_restored.then(|| AddressHash::of(address));
        Self { to: address.masked(), state, cause: reason, restorable }
    }

    /// `None` if it depends on what became of the contact's confirmation mail.
    pub fn unsuppressed(contact: &Contact) -> Option<Self> {
        let cause = match contact.state {
            ContactState::Active => None,
            _ if contact.awaits_approval => {
                Some("it waits for another of their contacts to approve it".to_owned())
            }
            _ => return None,
        };
        Some(Self { to: contact.address.masked(), state: contact.state, cause, restorable: None })
    }

    /// `request` is the state of the confirmation mail's delivery, with the reason.
    pub fn unconfirmed(
        contact: &Contact,
        request: Option<(DeliveryState, Option<String>)>,
    ) -> Self {
        let cause = match &request {
            None => "it has had no confirmation mail".into(),
            Some((DeliveryState::Sent, _)) => {
                "its confirmation mail was sent, and has not been answered".into()
            }
            Some((state, Some(reason))) => format!("its confirmation mail is {state}: {reason}"),
            Some((state, None)) => format!("its confirmation mail is {state}"),
        };
        let can_be_sent_again =
            matches!(request, None | Some((DeliveryState::Failed | DeliveryState::Cancelled, _)));
        let restorable = can_be_sent_again.then(|| AddressHash::of(&contact.address));
        Self { to: contact.address.masked(), state: contact.state, cause: Some(cause), restorable }
    }

    pub fn in_words(&self) -> String {
        let Self { to, state, cause, .. } = self;
        cause.iter().fold(format!("{to} is {state}"), |words, cause| format!("{words} ({cause})"))
    }
}
