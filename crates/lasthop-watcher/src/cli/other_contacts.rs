//! The flags for contacts besides an email address, which `person set` and `setup` share.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use lasthop_channels::{Address, command::CommandAddress, ntfy::Topic};
use qrcode::{QrCode, render::unicode::Dense1x2};

use crate::{
    model::{contact::ContactState, person::PersonId},
    people::Contacts,
};

#[derive(Args)]
pub struct OtherContacts {
    /// Send to this ntfy topic, or else to a new one, and show how to subscribe to it
    #[arg(long, value_name = "TOPIC")]
    pub ntfy: Option<Option<Topic>>,
    /// Send texts to this mobile number, which counts as confirmed. It needs [sms] in the config
    #[arg(long, value_name = "NUMBER")]
    pub sms: Option<String>,
    /// Run [commands.NAME] of the config for each notice. May be repeated
    #[arg(long, value_name = "NAME")]
    pub command: Vec<String>,
    /// What stands for {to} in that command
    #[arg(long, value_name = "TEXT", requires = "command")]
    to: Option<String>,
}

impl OtherContacts {
    pub fn is_empty(&self) -> bool {
        self.ntfy.is_none() && self.sms.is_none() && self.command.is_empty()
    }

    pub async fn add(&self, contacts: &Contacts, person: &PersonId) -> Result<()> {
        if let Some(typed) = &self.sms {
            let number = contacts.channels.sms().map_err(|why| anyhow!(why))?.number(typed);
            add_confirmed(contacts, person, number.context("--sms")?.into()).await?;
        }
        for name in &self.command {
            let takes_to = contacts.channels.commands().is_some_and(|it| it.takes_to(name));
            ensure!(!takes_to || self.to.is_some(), "the command {name} has a {{to}}: give --to");
            add_confirmed(
                contacts,
                person,
                CommandAddress { name: name.clone(), to: self.to.clone() }.into(),
            )
            .await?;
        }
        let topic = match &self.ntfy {
            Some(Some(topic)) => topic.clone(),
            Some(None) => contacts.topic_for(person).await?,
            None => return Ok(()),
        };
        let link = contacts.channels.ntfy().map_err(|why| anyhow!(why))?.link_to(&topic);
        add_confirmed(contacts, person, topic.into()).await?;
        let picture = QrCode::new(&link)
            .ok()
            .context("ntfy.url is too long")?
            .render::<Dense1x2>()
            .dark_color(Dense1x2::Light)
            .light_color(Dense1x2::Dark)
            .build();
        eprintln!(
            "{picture}\nSubscribe to this in the ntfy app. Whoever has it can read and answer the notices:\n{link}"
        );
        Ok(())
    }
}

pub async fn add_confirmed(contacts: &Contacts, person: &PersonId, address: Address) -> Result<()> {
    if contacts.add(person, address, true).await?.state != ContactState::Active {
        eprintln!("warning: this address is dead or unsubscribed: see `lasthop unsuppress`");
    }
    Ok(())
}
