//! The second stage: put a delivery into words, in the form that its channel takes.

use lasthop_channels::{Brief, Button, Compose, Full, Shared, Short, Signature};
use lasthop_profiles::{Links, News, Profile};
use lasthop_serve::public_url::PublicUrl;

use crate::{
    ledger::Profiles,
    model::{
        link::SHORT_LINK_DIGITS,
        notice::NoticeKind,
        outgoing::Outgoing,
        signer::{Purpose, Signer},
        voice::quoted,
    },
};

pub struct Draft<'a> {
    outgoing: &'a Outgoing,
    profile: &'a Profile,
    news: News<'a>,
    /// The source's own.
    signature: Option<&'a Signature>,
    choices: Vec<String>,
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
        let mut news = News { is_reminder: *reminder > 0, ..news };
        if content.kind == NoticeKind::Confirmation {
            news.details.push(("code", signer.code(outgoing.notice_id)));
        }
        let choices = profiles.choices_of(content, person.locale.as_deref());
        Ok(Self {
            outgoing,
            profile: profiles.profile_for(content)?,
            signature: profiles.signature_of(content),
            news,
            choices,
            signer,
            public_url,
        })
    }

    /// A confirmation may have gone to a stranger, and a farewell's contact has no page any more.
    fn has_page(&self) -> bool {
        !matches!(self.outgoing.content.kind, NoticeKind::Confirmation | NoticeKind::Farewell)
    }

    fn manage_url(&self) -> Option<String> {
        let is_private = self.outgoing.address.policy().is_private;
        (self.has_page() && is_private).then(|| self.contact_url(Purpose::Manage))
    }

    /// Where one of our own notices leads. Without this, its page offers the same.
    fn main_url(&self) -> Option<String> {
        match self.outgoing.content.kind {
            NoticeKind::Confirmation => Some(self.contact_url(Purpose::Confirm)),
            NoticeKind::Approval => Some(format!("{}/approve", self.manage_url()?)),
            NoticeKind::Addition => self.manage_url(),
            NoticeKind::Trouble => {
                let source = self.outgoing.content.data.get("sign_in_to")?.as_str()?;
                Some(format!("{}/login?source={source}", self.manage_url()?))
            }
            _ => None,
        }
    }

    fn say(&self, id: &str) -> String {
        self.profile.language(self.news.locale).text(id, &Default::default()).unwrap_or_default()
    }

    /// A mail has no buttons, so it lists the choices.
    fn listing_choices(&self) -> News<'a> {
        let is_a_models = self.outgoing.content.is_a_models();
        let listed = self
            .choices
            .iter()
            .map(|it| format!("\n- {}", if is_a_models { quoted(it) } else { it.clone() }));
        let postscript = format!("{}{}", self.say("answer.choices"), String::from_iter(listed));
        News { postscript, ..self.news.clone() }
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
        let (is_news, asks) = (self.outgoing.content.kind.is_news(), !self.choices.is_empty());
        let unsubscribe_url = self.contact_url(Purpose::Unsubscribe);
        let links = Links {
            main: self.main_url(),
            answer: asks.then(|| self.notice_url()),
            seen: (is_news && !asks).then(|| self.notice_url()),
            manage: self.manage_url(),
            unsubscribe: Some(unsubscribe_url.clone()),
        };
        let asking = asks.then(|| self.listing_choices());
        let letter = self.profile.render(asking.as_ref().unwrap_or(&self.news), links);
        let (text, html) =
            self.profile.mail_bodies(&letter).map_err(|fault| format!("{fault:#}"))?;
        let (id, date) = (self.outgoing.message_id.to_string(), self.outgoing.date());
        Ok(Full {
            id,
            date,
            signature: self.signature.cloned(),
            subject: letter.subject,
            text,
            html,
            unsubscribe_url,
        })
    }

    fn brief(&self) -> Brief {
        let (notice_url, manage_url) = (self.notice_url(), self.manage_url());
        let seen_url = format!("{notice_url}/opened");
        let choice = |(place, label): (_, &String)| Button {
            label: label.clone(),
            url: format!("{notice_url}/answer/{place}"),
        };
        let choices = self.choices.iter().enumerate().map(choice).collect();
        let (link, page) = match self.main_url() {
            Some(main) => (None, main),
            None if self.has_page() => (self.profile.link_in(self.news.data), notice_url),
            None => (None, self.public_url.join("/")),
        };
        let words = self.profile.render_brief(&self.news);
        Brief {
            id: self.outgoing.message_id.to_string(),
            title: words.heading,
            body: words.text,
            lang: words.lang,
            link,
            is_link_a_models: self.outgoing.content.is_a_models(),
            page,
            seen_url,
            settings: manage_url.map(|url| Button { label: words.manage, url }),
            choices,
            is_urgent: self.outgoing.reminder == 0,
        }
    }

    fn shared(&self) -> Shared {
        let Outgoing { content, notice_id, .. } = self.outgoing;
        let has_data = content.kind == NoticeKind::Event && self.profile.lists_every_field();
        Shared {
            brief: self.brief(),
            seen_label: content.kind.is_news().then(|| self.say("reading.button")),
            notice: notice_id.0,
            data: has_data.then(|| content.data.clone().into()),
        }
    }

    fn short(&self) -> Short {
        let Outgoing { content, message_id, .. } = self.outgoing;
        let (id, words) = (message_id.to_string(), self.profile.render_brief(&self.news));
        let link = self.public_url.join(&format!("/n/{}", &id[..SHORT_LINK_DIGITS]));
        let ending = match content.kind {
            NoticeKind::Confirmation if content.data.contains_key("has_link") => {
                self.contact_url(Purpose::Confirm)
            }
            NoticeKind::Confirmation | NoticeKind::Code | NoticeKind::Farewell => String::new(),
            _ if self.choices.is_empty() => link,
            _ => format!("{} {link}", self.say("answer.at")),
        };
        let is_closed = words.heading.trim_end_matches('”').ends_with(['.', '?', '!']);
        let stop = if is_closed { "" } else { "." };
        Short {
            id,
            text: format!("{}: {}{stop} {}", self.news.sender, words.heading, words.text),
            ending,
        }
    }
}
