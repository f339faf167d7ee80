//! The forms of a message. Only the form that a channel takes is written for it.

use jiff::Timestamp;
use lettre::message::Mailbox;
use serde_json::{Value, json};

/// A link cannot be shortened, so a longer one is replaced by our own page.
const LONGEST_LINK: usize = 1800;
const MOST_BUTTONS: usize = 3;

/// All that there is to tell, for a channel that only its owner reads.
pub struct Full {
    /// Hexadecimal digits, which become a mail's `Message-ID` and are the token that a bounce must
    /// carry. With `date`, it is the same on every attempt.
    pub id: String,
    pub date: Timestamp,
    /// `None` for the sender in `[email]`.
    pub signature: Option<Signature>,
    pub subject: String,
    pub text: String,
    pub html: String,
    pub unsubscribe_url: String,
}

/// Who a message is from, if not the service itself.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    /// With none, the name goes with the usual address.
    pub from: Option<Mailbox>,
}

impl Full {
    pub const ID_LENGTH: usize = 32;
}

/// A few words, fit to show on a locked screen.
pub struct Brief {
    /// At most 32 base64url characters, and not secret. It is the same on every attempt, so that a
    /// repeat can replace the first message.
    pub id: String,
    pub title: String,
    pub body: String,
    pub lang: String,
    /// Where the message leads. It is the source's, and may be too long for the channel.
    pub link: Option<String>,
    /// A model gave the link, so a tap does not follow it unseen.
    pub is_link_a_models: bool,
    /// A page of ours, where the message leads if it has no link that fits.
    pub page: String,
    /// A POST to this says that the person has opened the message.
    pub seen_url: String,
    pub settings: Option<Button>,
    /// Of a question. A POST to a choice's URL gives that answer.
    pub choices: Vec<Button>,
    /// Whether it should wake a device that is saving power.
    pub is_urgent: bool,
}

impl Brief {
    pub(crate) fn tap_target(&self) -> &str {
        if self.is_link_a_models { &self.page } else { self.destination() }
    }

    pub(crate) fn destination(&self) -> &str {
        let fits = |link: &&String| self.choices.is_empty() && link.len() <= LONGEST_LINK;
        self.link.as_ref().filter(fits).unwrap_or(&self.page)
    }

    /// All of the choices or none, since a part would mislead.
    pub(crate) fn buttons(&self) -> &[Button] {
        if self.choices.len() <= MOST_BUTTONS { &self.choices } else { &[] }
    }
}

/// For a channel that others can read. It has no button for the settings.
pub struct Shared {
    pub brief: Brief,
    /// For a button that posts to `seen_url`. Only news has one.
    pub seen_label: Option<String>,
    /// The notice's id in the API.
    pub notice: i64,
    /// The event's, unless its profile holds details back.
    pub data: Option<Value>,
}

impl Shared {
    /// For a program.
    pub(crate) fn to_json(&self) -> Vec<u8> {
        let Self { brief, notice, data, .. } = self;
        let Brief { id, title, body, lang, page, seen_url, choices, .. } = brief;
        let choices = choices.iter().map(|it| json!({"text": it.label, "answer_url": it.url}));
        let record = json!({
            "id": id, "title": title, "body": body, "link": brief.destination(), "lang": lang, "notice": notice,
            "page": page, "seen_url": seen_url, "choices": Value::from_iter(choices), "data": data,
        });
        record.to_string().into_bytes()
    }
}

/// For a channel with very little room.
pub struct Short {
    /// Secret, and the same on every attempt.
    pub id: String,
    pub text: String,
    /// It follows the text, and is never cut.
    pub ending: String,
}

pub struct Button {
    pub label: String,
    pub url: String,
}

/// Writes one message, in the form that its channel asks for.
pub trait Compose {
    /// The error is a fault in a template.
    fn full(&self) -> Result<Full, String>;

    fn brief(&self) -> Brief;

    fn shared(&self) -> Shared;

    fn short(&self) -> Short;
}

pub(crate) trait Text: Sized {
    fn of(message: &impl Compose) -> Result<Self, String>;
}

impl Text for Full {
    fn of(message: &impl Compose) -> Result<Self, String> {
        message.full()
    }
}

impl Text for Brief {
    fn of(message: &impl Compose) -> Result<Self, String> {
        Ok(message.brief())
    }
}

impl Text for Shared {
    fn of(message: &impl Compose) -> Result<Self, String> {
        Ok(message.shared())
    }
}

impl Text for Short {
    fn of(message: &impl Compose) -> Result<Self, String> {
        Ok(message.short())
    }
}
