//! `lasthop send-test`: a mail straight to the relay, so that its answer can be shown.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use lasthop_channels::{Full, Senders, email::EmailAddress};
use lasthop_db::{Clock, Database};
use lasthop_profiles::{Links, News};
use lasthop_serve::{public_url::PublicUrl, tokens::random_id};
use lasthop_wire::events::Object;
use serde_json::json;

use super::reach;
use crate::ledger::Profiles;

pub struct TestMail {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub profiles: Arc<Profiles>,
    pub public_url: PublicUrl,
}

impl TestMail {
    /// Nothing is stored.
    pub async fn send(&self, senders: &Senders, to: &EmailAddress, command: &str) -> Result<()> {
        let suppressed = reach::if_suppressed(&self.database, &to.clone().into()).await?;
        ensure!(
            suppressed.is_none(),
            "this address is dead or unsubscribed: see `lasthop unsuppress`"
        );

        let (data, now) = (Object::from_iter([("kind".into(), json!("test"))]), self.clock.now());
        let news = News { sender: &self.profiles.sender, ..News::of("", &data) };
        let mut letter = self.profiles.own.render(&news, Links::default());
        letter.footer = format!("This was sent with `lasthop {command}`.");
        let (text, html) = self.profiles.own.mail_bodies(&letter)?;
        let (id, unsubscribe_url) = (random_id("test"), self.public_url.join("/"));
        let mail = Full {
            id,
            date: now,
            signature: None,
            subject: letter.subject,
            text,
            html,
            unsubscribe_url,
        };
        match senders
            .mailer()
            .context("email is off: the config has no [email] table")?
            .send(to, mail, now)
            .await
            .reason()
        {
            Some(reason) => bail!("it was not sent: {reason}"),
            None => Ok(()),
        }
    }
}
