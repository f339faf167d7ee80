use anyhow::Result;
use clap::Subcommand;
use lasthop_channels::email::EmailAddress;
use lasthop_serve::process::print;

use super::{
    handles::Handles,
    other_contacts::{OtherContacts, add_confirmed},
};
use crate::{
    model::person::{PersonId, Preferences},
    store::people,
};

#[derive(Subcommand)]
pub enum Command {
    /// Add or change a person, and print the link at which they can add contacts themselves
    Set {
        id: PersonId,
        /// An address that you know to be theirs: it gets no confirmation mail
        #[arg(long, value_name = "ADDRESS")]
        email: Option<EmailAddress>,
        #[command(flatten)]
        others: OtherContacts,
        /// Such as en or de-AT
        #[arg(long, value_name = "TAG")]
        locale: Option<String>,
        /// Such as Europe/Berlin
        #[arg(long, value_name = "NAME")]
        time_zone: Option<String>,
    },
}

impl Command {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let Self::Set { id, email, others, locale, time_zone } = self;
        let (locale, time_zone) = (locale.map(Some), time_zone.map(Some));
        handles.people.put(&id, Preferences { locale, time_zone, quiet_hours: None }).await?;
        if let Some(email) = email {
            add_confirmed(&handles.contacts, &id, email.into()).await?;
        }
        others.add(&handles.contacts, &id).await?;
        print(handles.links.signup_url(&people::require(&handles.database, &id).await?))
    }
}
