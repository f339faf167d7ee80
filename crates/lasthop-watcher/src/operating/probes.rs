//! Trials against the real relay and the real sources, which involve no citizen.

use anyhow::{Result, bail, ensure};
use lasthop_channels::email::{EmailAddress, Mail, Mailer};
use lasthop_db::sql;
use lasthop_serve::tokens::random_id;
use lasthop_wire::events::{Callback, Mode, Object, SUBSCRIBE, UNSUBSCRIBE};
use serde::de::IgnoredAny;
use serde_json::json;

use crate::{
    client::{Offer, Shelf, SourceError},
    contacts::Address,
    profiles::{Links, News},
    sources::Source,
    watcher::Watcher,
    watches::Topic,
};

impl Watcher {
    /// Straight to the relay, so that its answer can be shown. Nothing is stored.
    pub async fn mail_a_test(&self, mailer: &Mailer, to: &EmailAddress) -> Result<()> {
        let suppressed = sql("SELECT state FROM suppressions WHERE identity = $1");
        let is_suppressed =
            suppressed.bind(Address::Email(to.clone()).identity()).exists(&self.database).await?;
        ensure!(!is_suppressed, "this address is dead or unsubscribed: see `lasthop unsuppress`");

        let (data, now) = (Object::from_iter([("kind".into(), json!("test"))]), self.clock.now());
        let news = News { sender: &self.site.name, ..News::of("", &data) };
        let mut letter = self.own_profile.word(&news, Links::default());
        letter.footer = "An operator sent this with `lasthop send-test`.".into();
        let (text, html) = self.own_profile.mail_bodies(&letter)?;
        let (id, unsubscribe_url) = (random_id("test"), self.settings.public_url.join("/"));
        let mail = Mail { id, date: now, subject: letter.subject, text, html, unsubscribe_url };
        match mailer.send(to, mail, now).await.reason() {
            Some(reason) => bail!("it was not sent: {reason}"),
            None => Ok(()),
        }
    }

    /// Subscribes, which has the source post a challenge to the running service, and unsubscribes.
    /// `None` if no arguments are known that the source would take.
    pub(super) async fn probe_callback(
        &self,
        source: &Source,
    ) -> Result<Option<Result<(), SourceError>>> {
        let (peer, offers) = (&source.client.usual, source.client.usual.list(Shelf::Events).await?);
        let in_use = sql(
            "SELECT * FROM subscriptions WHERE source = $1 AND token IS NULL AND failures = 0 LIMIT 1",
        );
        let in_use =
            in_use.bind(source.name.as_str()).optional(&self.database, Topic::read).await?;
        let arguments_for = |offer: &Offer| {
            let watched = in_use.as_ref().filter(|topic| topic.target.event() == Some(&offer.name));
            let takes_none = offer.input_schema["required"].as_array().is_none_or(Vec::is_empty);
            (source.profile.rules.check_with.clone())
                .or(watched.map(|topic| topic.arguments.clone()))
                .or(takes_none.then(Object::new))
        };
        let mut by_webhook = offers.iter().filter(|offer| offer.delivery.contains(&Mode::Webhook));
        let Some((offer, arguments)) =
            by_webhook.find_map(|offer| Some((offer, arguments_for(offer)?)))
        else {
            return Ok(None);
        };
        // A URL of its own: the source may remember the usual one as verified, and its watches must not be disturbed.
        let url = format!("{}?{}", source.callback_url, random_id("check"));
        let secret = self.signer.probe_secret(source.name.as_str());
        let delivery = json!({"delivery": Callback { mode: Mode::Webhook, url: url.clone(), secret }, "ttlMs": 60_000});
        let subscribed =
            peer.call::<IgnoredAny>(&offer.request(SUBSCRIBE, &arguments, delivery)).await;
        if subscribed.is_ok() {
            // If this fails, it runs out by itself.
            let ending = offer.request(UNSUBSCRIBE, &arguments, json!({"delivery": {"url": url}}));
            drop(peer.call::<IgnoredAny>(&ending).await);
        }
        Ok(Some(subscribed.map(drop)))
    }
}
