//! Words a delivery, and hands it to its channel.

use jiff::Timestamp;
use lasthop_channels::{
    Outcome, Scope,
    email::{EmailAddress, Mail},
    push::{Button, Notification, PushSubscription},
};
use lasthop_db::Result;

use super::{Outbox, outgoing::Outgoing};
use crate::{
    contacts::Address,
    notices::Kind,
    profiles::{Links, News, Profile},
    push_keys,
    signer::Purpose,
};

pub struct Attempt {
    pub outgoing: Outgoing,
    pub outcome: Outcome,
    /// The key that the subscription turned out to belong to, if not the one on record.
    pub other_push_key: Option<i64>,
}

impl Outbox {
    pub(super) async fn send(&self, outgoing: Outgoing, now: Timestamp) -> Result<Attempt> {
        let Outgoing { content, person, reminder, address, .. } = &outgoing;
        let news = News { is_reminder: *reminder > 0, ..self.watcher.news_of(content, person) };
        let (outcome, other_push_key) = match (self.watcher.profile_for(content), address) {
            (Err(fault), _) => (misconfigured(&fault), None),
            (Ok(profile), Address::Email(address)) => {
                (self.mail(&outgoing, address, profile, &news, now).await, None)
            }
            (Ok(profile), Address::Push(subscription)) => {
                self.push(&outgoing, subscription, profile, &news, now).await?
            }
        };
        Ok(Attempt { outgoing, outcome, other_push_key })
    }

    fn links(&self, outgoing: &Outgoing) -> Links {
        let (watcher, contact_id, kind) =
            (&self.watcher, &outgoing.contact_id, outgoing.content.kind);
        let manage = watcher.settings.public_url.join(&watcher.manage_path_by_contact(contact_id));
        Links {
            main: match kind {
                Kind::Confirmation => Some(self.url(Purpose::Confirm, contact_id)),
                Kind::Approval => Some(format!("{manage}/approve")),
                Kind::Addition => Some(manage.clone()),
                _ => None,
            },
            seen: matches!(kind, Kind::Event | Kind::Direct).then(|| self.notice_url(outgoing)),
            // A confirmation may have gone to a stranger, and a farewell's contact has no page.
            manage: (!matches!(kind, Kind::Confirmation | Kind::Farewell)).then_some(manage),
            unsubscribe: Some(self.url(Purpose::Unsubscribe, contact_id)),
        }
    }

    fn notice_url(&self, Outgoing { contact_id, message_id, .. }: &Outgoing) -> String {
        self.url(Purpose::Notice, &format!("{contact_id}-{message_id}"))
    }

    fn url(&self, purpose: Purpose, id: &str) -> String {
        self.watcher.settings.public_url.join(&self.watcher.signer.link(purpose, id))
    }

    async fn mail(
        &self,
        outgoing: &Outgoing,
        to: &EmailAddress,
        profile: &Profile,
        news: &News<'_>,
        now: Timestamp,
    ) -> Outcome {
        match self.write_mail(outgoing, profile, news) {
            Ok(mail) => self.mailer.send(to, mail, now).await,
            Err(fault) => misconfigured(&fault),
        }
    }

    fn write_mail(
        &self,
        outgoing: &Outgoing,
        profile: &Profile,
        news: &News,
    ) -> anyhow::Result<Mail> {
        let unsubscribe_url = self.url(Purpose::Unsubscribe, &outgoing.contact_id);
        let letter = profile.word(news, self.links(outgoing));
        let (text, html) = profile.mail_bodies(&letter)?;
        let (id, date) = (outgoing.message_id.clone(), outgoing.date);
        Ok(Mail { id, date, subject: letter.subject, text, html, unsubscribe_url })
    }

    /// A subscription does not say which key it was made with. One that was posted after a
    /// rotation may belong to an older key, so a refusal of the key has the others tried.
    async fn push(
        &self,
        outgoing: &Outgoing,
        to: &PushSubscription,
        profile: &Profile,
        news: &News<'_>,
        now: Timestamp,
    ) -> Result<(Outcome, Option<i64>)> {
        let watcher = &self.watcher;
        let own_page = self.notice_url(outgoing);
        let Links { main, manage, .. } = self.links(outgoing);
        // A farewell's contact has no page of its own any more.
        let landing =
            if manage.is_some() { own_page.clone() } else { watcher.settings.public_url.join("/") };
        let brief = profile.word_briefly(news);
        let link = profile.link_in(news.data).filter(|url| Notification::link_fits(url));
        let notification = Notification {
            title: brief.heading,
            body: brief.text,
            seen_url: format!("{own_page}/opened"),
            navigate: main.or(link).unwrap_or(landing),
            lang: brief.lang,
            tag: outgoing.message_id.clone(),
            settings: manage.map(|url| Button { label: brief.manage, url }),
            is_urgent: outgoing.reminder == 0,
        };
        let send_with = async |id| -> Result<Outcome> {
            let key = watcher.push_keys.get(&watcher.database, id).await?;
            Ok(watcher.pusher.send(to, &key, &notification, now).await)
        };
        // Not every push service says so with 401 or 403.
        let refuses_the_key = |outcome: &Outcome| {
            matches!(outcome, Outcome::Misconfigured { scope: Scope::Unclear, .. })
        };

        let on_record = outgoing.push_key.unwrap_or(1);
        let outcome = send_with(on_record).await?;
        if refuses_the_key(&outcome) {
            let others = push_keys::newest_first(&watcher.database).await?;
            for id in others.into_iter().filter(|&id| id != on_record) {
                match send_with(id).await? {
                    Outcome::Sent => return Ok((Outcome::Sent, Some(id))),
                    outcome if !refuses_the_key(&outcome) => return Ok((outcome, None)),
                    _ => {}
                }
            }
        }
        Ok((outcome, None))
    }
}

/// A fault in the config or in a profile.
fn misconfigured(fault: &anyhow::Error) -> Outcome {
    Outcome::Misconfigured { reason: format!("{fault:#}"), scope: Scope::Message }
}
