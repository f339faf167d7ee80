//! The one list of channels. `address` and `registry` make their types from it.

pub(crate) use crate::{
    command::{Command, CommandAddress},
    email::{Email, EmailAddress},
    ntfy::{Ntfy, Topic},
    push::{Push, PushSubscription},
    sms::{PhoneNumber, Sms},
    webhook::{Endpoint, Webhook},
};

/// Hands a macro each channel's name, its type, and the type of its addresses.
macro_rules! with_channels {
    ($then:ident $(, $given:tt)*) => {
        $then! {
            $($given,)*
            email: Email(EmailAddress),
            push: Push(Box<PushSubscription>),
            ntfy: Ntfy(Topic),
            sms: Sms(PhoneNumber),
            command: Command(CommandAddress),
            webhook: Webhook(Endpoint)
        }
    };
}
pub(crate) use with_channels;
