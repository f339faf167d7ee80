//! The second stage: put a delivery into words, in the form that its channel takes.

use lasthop_channels::{Brief, Button, Compose, Full};
use lasthop_profiles::{Links, News, Profile};
use lasthop_serve::public_url::PublicUrl;

use crate::{
    ledger::Profiles,
    model::{
        notice::NoticeKind,
        outgoing::Outgoing,
        signer::{Purpose, Signer},
    },
};

pub struct Draft<'a> {
    outgoing: &'a Outgoing,
    profile: &'a Profile,
    news: News<'a>,
    signer: &'a Signer,
    public_url: &'a PublicUrl,
}

impl<'a> Draft<'a> {
    /// Fails if the config no longer has the notice's source.
    pub fn new(
        outgoing: &'a Outgoing,
        profiles: &'a Profiles,
        signer: &'a Signer,
        public_url: &'a PublicUrl,
    ) -> anyhow::Result<Self> {
        let Outgoing { content, person, reminder, .. } = outgoing;
        let news = profiles.news_of(content, person, person.locale.as_deref());
        let news = News { is_reminder: *reminder > 0, ..news };
        Ok(Self { outgoing, profile: profiles.profile_for(content)?, news, signer, public_url })
    }

    /// A confirmation may have gone to a stranger, and a farewell's contact has no page any more.
    fn manage_url(&self) -> Option<String> {
        let has_page =
            !matches!(self.outgoing.content.kind, NoticeKind::Confirmation | NoticeKind::Farewell);
        has_page.then(|| self.contact_url(Purpose::Manage))
    }

    /// Where one of our own notices leads.
    fn main_url(&self) -> Option<String> {
        match self.outgoing.content.kind {
            NoticeKind::Confirmation => Some(self.contact_url(Purpose::Confirm)),
            NoticeKind::Approval => Some(format!("{}/approve", self.contact_url(Purpose::Manage))),
            NoticeKind::Addition => Some(self.contact_url(Purpose::Manage)),
            NoticeKind::Trouble => {
                let source = self.outgoing.content.data.get("sign_in_to")?.as_str()?;
                Some(format!("{}/login?source={source}", self.contact_url(Purpose::Manage)))
            }
            _ => None,
        }
    }

    fn notice_url(&self) -> String {
        let Outgoing { contact_id, message_id, .. } = self.outgoing;
        self.url(Purpose::Notice, &format!("{contact_id}-{message_id}"))
    }

    fn contact_url(&self, purpose: Purpose) -> String {
        self.url(purpose, self.outgoing.contact_id.as_str())
    }

    fn url(&self, purpose: Purpose, id: &str) -> String {
        self.public_url.join(&self.signer.link(purpose, id))
    }
}

impl Compose for Draft<'_> {
    fn full(&self) -> Result<Full, String> {
        let is_news = self.outgoing.content.kind.is_news();
        let unsubscribe_url = self.contact_url(Purpose::Unsubscribe);
        let links = Links {
            main: self.main_url(),
            seen: is_news.then(|| self.notice_url()),
            manage: self.manage_url(),
            unsubscribe: Some(unsubscribe_url.clone()),
        };
        let letter = self.profile.render(&self.news, links);
        let (text, html) =
            self.profile.mail_bodies(&letter).map_err(|fault| format!("{fault:#}"))?;
        let (id, date) = (self.outgoing.message_id.to_string(), self.outgoing.date());
        Ok(Full { id, date, subject: letter.subject, text, html, unsubscribe_url })
    }

    fn brief(&self) -> Brief {
        let (notice_url, manage_url) = (self.notice_url(), self.manage_url());
        let seen_url = format!("{notice_url}/opened");
        let (link, page) = match self.main_url() {
            Some(main) => (None, main),
            None => {
                // A contact with no manage page has no page for the notice either.
                let page =
                    if manage_url.is_some() { notice_url } else { self.public_url.join("/") };
                (self.profile.link_in(self.news.data), page)
            }
        };
        let words = self.profile.render_brief(&self.news);
        Brief {
            id: self.outgoing.message_id.to_string(),
            title: words.heading,
            body: words.text,
            lang: words.lang,
            link,
            page,
            seen_url,
            settings: manage_url.map(|url| Button { label: words.manage, url }),
            is_urgent: self.outgoing.reminder == 0,
        }
    }
}
