//! A direct notice has no watch: a host or an assistant supplies its words.

use jiff::{SignedDuration, Timestamp};
use lasthop_serve::{public_url::web_url, tokens::sha256_hex};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    error::{Result, invalid},
    person::PersonId,
    question::Question,
    watch::Author,
};

const LONGEST_KEY: usize = 255;
const FURTHEST_AHEAD: SignedDuration = SignedDuration::from_hours(3660 * 24);
const LONGEST_MODELS_TITLE: usize = 150;
const LONGEST_MODELS_BODY: usize = 4000;
/// A model's time that lies further back is a mistake about the date.
const MODELS_LEEWAY: SignedDuration = SignedDuration::from_mins(5);

/// It is hashed to know a repeat, so a field that 0.1.0 lacked is left out while it is empty.
#[derive(Serialize, Deserialize)]
pub struct DirectNotice {
    pub title: String,
    pub body: Option<String>,
    pub link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choices: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

/// A direct notice that has passed its checks.
pub struct DirectRequest<'a> {
    pub person: &'a PersonId,
    /// The host's idempotency key.
    pub key: &'a str,
    pub author: Author,
    pub notice: DirectNotice,
    pub question: Option<Question>,
    /// Tells a repeat of this request from another request with the same key.
    pub digest: String,
}

impl<'a> DirectRequest<'a> {
    pub fn new(
        person: &'a PersonId,
        key: &'a str,
        author: Author,
        notice: DirectNotice,
    ) -> Result<Self> {
        if key.is_empty() || key.len() > LONGEST_KEY {
            return invalid(format!("Idempotency-Key: it has 1 to {LONGEST_KEY} characters"));
        }
        if notice.title.trim().is_empty() {
            return invalid("title: it must not be empty");
        }
        if notice.link.as_deref().is_some_and(|link| web_url(link).is_none()) {
            return invalid("link: expected an http or https URL");
        }
        let body = notice.body.as_deref().unwrap_or_default();
        for (field, text, most) in
            [("title", &*notice.title, LONGEST_MODELS_TITLE), ("body", body, LONGEST_MODELS_BODY)]
        {
            if author != Author::Host && text.chars().count() > most {
                return invalid(format!("{field}: it has at most {most} characters"));
            }
        }
        let question = match (notice.choices.as_deref().map(Question::of), notice.expires_at) {
            (Some(Ok(question)), expires_at) => Some(Question { expires_at, ..question }),
            (Some(Err(why)), _) => return invalid(format!("choices: {why}")),
            (None, Some(_)) => return invalid("expires_at: only a notice with choices can expire"),
            (None, None) => None,
        };
        let digest = sha256_hex(json!([person, key, notice]).to_string());
        Ok(Self { person, key, author, notice, question, digest })
    }

    /// When to send it, if not now. Only for a request that is no repeat, since time has passed by then.
    pub fn planned_for(&self, now: Timestamp) -> Result<Option<Timestamp>> {
        let DirectNotice { send_at, expires_at, .. } = self.notice;
        let time = send_at.unwrap_or(now);
        if self.author != Author::Host && time < now - MODELS_LEEWAY {
            return invalid(format!("send_at: that is in the past. It is now {now:.0}"));
        }
        if time > now + FURTHEST_AHEAD {
            return invalid("send_at: it is at most ten years ahead");
        }
        if expires_at.is_some_and(|end| end <= time.max(now)) {
            return invalid(format!("expires_at: that is before it is sent. It is now {now:.0}"));
        }
        Ok((time > now).then_some(time))
    }
}
