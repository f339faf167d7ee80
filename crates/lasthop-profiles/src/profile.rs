//! Puts an event into words.

use std::path::Path;

use anyhow::Result;
use lasthop_serve::public_url::web_url;
use lasthop_wire::events::Object;
use lasthop_wording::{Language, Wording};
use minijinja::{Environment, Value};

use crate::{
    files::Files,
    letter::{self, Brief, Letter},
    news::{Links, News},
    rules::Rules,
    writer::Writer,
};

const LONGEST_SUBJECT: usize = 200;

pub struct Profile {
    pub rules: Rules,
    wording: Wording,
    templates: Environment<'static>,
}

impl Profile {
    /// `wording` is the site's. The profile's own language files are laid over it.
    pub fn load(name: &str, own_folder: Option<&Path>, mut wording: Wording) -> Result<Self> {
        let files = Files::find(name, own_folder)?;
        files.add_languages_to(&mut wording)?;
        let templates = files.templates()?;
        Ok(Self { rules: files.rules(&wording)?, wording, templates })
    }

    pub fn render(&self, news: &News, links: Links) -> Letter {
        let (writer, rules) = (self.writer(news), &self.rules);
        let part = |name| writer.part(name).unwrap_or_default();
        let link = |name, url: Option<String>| url.map(|url| letter::link(&part(name), &url));
        let main = link("link", links.main.or_else(|| self.link_in(news.data)));
        let (seen_first, seen_last) = match link("seen", links.seen) {
            seen if rules.confirm => (seen, None),
            seen => (None, seen),
        };
        let small_print =
            [seen_last, link("manage", links.manage), link("unsubscribe", links.unsubscribe)];
        let facts = match &rules.facts {
            Some(fields) => writer.facts(fields),
            None => {
                let fields = news.facts.as_ref().unwrap_or(news.data);
                let plain = fields.iter().filter(|(_, it)| !it.is_array());
                plain.filter_map(|(field, value)| writer.fact_of(field, value)).collect()
            }
        };
        let mut subject = writer.title("subject");
        if let Some((end, _)) = subject.char_indices().nth(LONGEST_SUBJECT) {
            subject.truncate(end);
        }
        Letter {
            lang: writer.language.tag.to_owned(),
            sender: news.sender.into(),
            subject,
            heading: writer.title("heading"),
            summary: joined(
                &[&news.lead, &part("summary"), &news.postscript, &news.caveat],
                "\n\n",
            )
            .into(),
            quote: rules.quote(news.data).and_then(|field| writer.fact(field)).into(),
            next_heading: part("next-heading").into(),
            next: part("next").into(),
            actions: Value::from_iter(writer.facts(&rules.actions)),
            links: [link("answer", links.answer), seen_first, main.clone()]
                .into_iter()
                .flatten()
                .collect(),
            link: main.into(),
            facts: Value::from_iter(facts),
            footer: part("footer").into_owned(),
            footer_links: small_print.into_iter().flatten().collect(),
        }
    }

    pub fn render_brief(&self, news: &News) -> Brief {
        let writer = self.writer(news);
        let [text, manage] =
            ["push", "manage"].map(|name| writer.part(name).unwrap_or_default().into_owned());
        Brief {
            lang: writer.language.tag.to_owned(),
            heading: writer.title("heading"),
            text: joined(&[&text, &news.caveat], " "),
            manage,
        }
    }

    /// For a list of several events: the subject, and the summary with the link.
    pub fn render_in_short(&self, news: &News) -> (String, String) {
        let (writer, link) = (self.writer(news), self.link_in(news.data).unwrap_or_default());
        let quote = self
            .rules
            .quote(news.data)
            .and_then(|field| writer.in_its_language(field, news.data.get(field)?).as_str());
        let summary = writer.part("summary").unwrap_or_default();
        (writer.title("subject"), joined(&[&summary, quote.unwrap_or_default(), &link], "\n"))
    }

    /// The subject, and all that a mail would say but for its links and small print.
    pub fn render_plain(&self, news: &News) -> (String, String) {
        let letter = self.render(news, Links::default());
        (letter.subject.clone(), letter.plain_body())
    }

    /// Whether its letters have details which it keeps out of the brief text.
    pub fn holds_details_back(&self) -> bool {
        self.rules.quotes() || self.rules.facts.as_ref().is_some_and(|it| !it.is_empty())
    }

    pub fn lists_every_field(&self) -> bool {
        self.rules.facts.is_none()
    }

    pub fn language(&self, locale: Option<&str>) -> Language<'_> {
        self.wording.choose(locale)
    }

    /// A watch's name for people, from what is known of the watch's subject.
    pub fn name_watch(&self, news: &News) -> String {
        self.writer(news).first_of(&["watch", "unnamed-watch"]).unwrap_or_default().into_owned()
    }

    pub fn link_in(&self, data: &Object) -> Option<String> {
        web_url(data.get(self.rules.link.as_ref()?)?.as_str()?).map(String::from)
    }

    /// The plain text and the HTML.
    pub fn mail_bodies(&self, letter: &Letter) -> Result<(String, String)> {
        let letter = letter.context();
        let render = |name| self.templates.get_template(name)?.render(letter.clone());
        Ok((render("mail.txt")?, render("mail.html")?))
    }

    /// Renders every message in every language, because some faults in a template show only then.
    pub fn check_templates(&self) -> Result<()> {
        let nothing = Default::default();
        for data in self.rules.messages.iter().map(|choice| &choice.when).chain([&nothing]) {
            for language in self.wording.languages() {
                let news = News { locale: Some(language.tag), ..News::of("check", data) };
                let url = || Some("https://example.org".to_owned());
                let links = Links {
                    main: url(),
                    answer: url(),
                    seen: url(),
                    manage: url(),
                    unsubscribe: url(),
                };
                self.mail_bodies(&self.render(&news, links))?;
            }
        }
        Ok(())
    }

    fn writer<'a>(&'a self, news: &'a News) -> Writer<'a> {
        Writer::new(&self.rules, &self.wording, news)
    }
}

fn joined(parts: &[&str], between: &str) -> String {
    Vec::from_iter(parts.iter().copied().filter(|part| !part.is_empty())).join(between)
}
