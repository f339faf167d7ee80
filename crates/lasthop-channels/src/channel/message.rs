//! The two forms of a message. Only the form that a channel takes is written for it.

use jiff::Timestamp;

/// All that there is to tell, for a channel that only its owner reads.
pub struct Full {
    /// Hexadecimal digits, which become a mail's `Message-ID` and are the token that a bounce must
    /// carry. With `date`, it is the same on every attempt.
    pub id: String,
    pub date: Timestamp,
    pub subject: String,
    pub text: String,
    pub html: String,
    pub unsubscribe_url: String,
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
    /// A page of ours, where the message leads if it has no link that fits.
    pub page: String,
    /// A POST to this says that the person has opened the message.
    pub seen_url: String,
    pub settings: Option<Button>,
    /// Whether it should wake a device that is saving power.
    pub is_urgent: bool,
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
