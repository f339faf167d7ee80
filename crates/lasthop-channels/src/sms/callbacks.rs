//! What Twilio posts to us: how a text fared, and the texts that people send back.

use aws_lc_rs::hmac;
use base64::{Engine, prelude::BASE64_STANDARD};
use url::form_urlencoded;

use super::{
    number::PhoneNumber,
    twilio::{Twilio, of_the_number, with_code},
};
use crate::channel::Outcome;

/// Twilio's own, and those of our other languages.
const STOP_WORDS: [&str; 12] = [
    "STOP",
    "STOPALL",
    "UNSUBSCRIBE",
    "CANCEL",
    "END",
    "QUIT",
    "REVOKE",
    "OPTOUT",
    "STOPP",
    "ARRET",
    "ARRÊT",
    "BAJA",
];
const START_WORDS: [&str; 2] = ["START", "UNSTOP"];

pub enum Callback {
    Stop(PhoneNumber),
    Start(PhoneNumber),
    /// The text that the URL names did not arrive.
    Undelivered(Outcome),
    Other,
}

impl Twilio {
    /// `None` unless the signature is right. `path` is below the public URL, and has the query.
    pub fn read_callback(&self, path: &str, body: &[u8], signature: &str) -> Option<Callback> {
        let mut fields = Vec::from_iter(form_urlencoded::parse(body));
        fields.sort();
        let url = self.public_url.join(path.trim_start_matches('/'));
        let signed = fields.iter().fold(url, |text, (name, value)| text + name + value);
        let key = hmac::Key::new(
            hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            self.config.token.trim().as_bytes(),
        );
        hmac::verify(&key, signed.as_bytes(), &BASE64_STANDARD.decode(signature).ok()?).ok()?;

        let field = |name| fields.iter().find(|it| it.0 == name).map(|it| &*it.1);
        if let Some(status @ ("failed" | "undelivered")) = field("MessageStatus") {
            let code = field("ErrorCode").and_then(|it| it.parse().ok());
            let reason =
                format!("Twilio reports it as {status}{}", code.map(with_code).unwrap_or_default());
            let outcome = code.and_then(|code| of_the_number(code, &reason));
            return Some(Callback::Undelivered(outcome.unwrap_or(Outcome::Refused(reason))));
        }
        let word = field("OptOutType").or(field("Body")).unwrap_or_default();
        let word = word.trim_matches(|it: char| !it.is_alphabetic()).to_uppercase();
        let first = word.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let is_a_stop = STOP_WORDS.contains(&&*word) || matches!(first, "STOP" | "STOPP");
        Some(match field("From").and_then(|it| it.parse().ok()) {
            Some(from) if is_a_stop => Callback::Stop(from),
            Some(from) if START_WORDS.contains(&&*word) => Callback::Start(from),
            _ => Callback::Other,
        })
    }
}
