use serde::Serialize;
use serde_json::json;

/// RFC 8291 allows 3,993 bytes, but some push services take only about this many.
const LARGEST: usize = 2800;
const LONGEST_TITLE: usize = 120;
const LONGEST_LABEL: usize = 60;
/// A link cannot be shortened, so whoever makes a notification must pick one that fits.
const LONGEST_LINK: usize = 1800;

pub struct Notification {
    pub title: String,
    pub body: String,
    pub navigate: String,
    pub lang: String,
    /// What a service worker posts to when the person opens it.
    pub seen_url: String,
    /// At most 32 base64url characters, and not secret: it is also the `Topic`. A repeat with the
    /// same tag replaces the first, both at the push service and on the screen.
    pub tag: String,
    pub settings: Option<Button>,
    /// Whether it should wake a device that is saving power.
    pub is_urgent: bool,
}

pub struct Button {
    pub label: String,
    pub url: String,
}

#[derive(Serialize)]
struct Declarative<'a> {
    web_push: u16,
    notification: Shown<'a>,
}

#[derive(Serialize)]
struct Shown<'a> {
    title: &'a str,
    body: &'a str,
    navigate: &'a str,
    tag: &'a str,
    lang: &'a str,
    actions: &'a [Action<'a>],
    data: Data<'a>,
}

#[derive(Serialize)]
struct Action<'a> {
    action: &'a str,
    title: String,
    navigate: &'a str,
}

#[derive(Serialize)]
struct Data<'a> {
    seen_url: &'a str,
}

impl Notification {
    pub fn link_fits(link: &str) -> bool {
        json!(link).to_string().len() <= LONGEST_LINK
    }

    /// Declarative Web Push JSON, with the text shortened to fit.
    pub(super) fn to_json(&self) -> Vec<u8> {
        let title = shorten(&self.title, LONGEST_TITLE);
        let settings = self.settings.as_ref().map(|Button { label, url }| Action {
            action: "settings",
            title: shorten(label, LONGEST_LABEL),
            navigate: url,
        });
        let with_body = |body: &str| {
            let Self { navigate, tag, lang, seen_url, .. } = self;
            let (actions, data) = (settings.as_slice(), Data { seen_url });
            let notification = Shown { title: &title, body, navigate, tag, lang, actions, data };
            serde_json::to_vec(&Declarative { web_push: 8030, notification }).expect("it is text")
        };
        let room = LARGEST.saturating_sub(with_body("").len());
        with_body(&shorten(&self.body, room))
    }
}

/// Cuts `text` between characters, so that as a JSON string it takes at most `room` bytes.
fn shorten(text: &str, room: usize) -> String {
    let room = room.saturating_sub('…'.len_utf8());
    let mut used = 0;
    for (offset, character) in text.char_indices() {
        used += match character {
            '"' | '\\' | '\n' => 2,
            ..' ' => 6,
            _ => character.len_utf8(),
        };
        if used > room {
            return format!("{}…", &text[..offset]);
        }
    }
    text.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_of_any_kind_is_shortened_to_fit() {
        for character in ["a", "é", "🎪", "\"", "\u{1}"] {
            let text = character.repeat(5000);
            let navigate = format!("https://town.example/{}", "x".repeat(1700));
            assert!(Notification::link_fits(&navigate));

            let json = Notification {
                settings: Some(Button { label: text.clone(), url: "m".repeat(150) }),
                is_urgent: true,
                title: text.clone(),
                body: text,
                navigate,
                tag: "t".repeat(32),
                lang: "en".into(),
                seen_url: "s".repeat(150),
            }
            .to_json();

            assert!((LARGEST - 10..=LARGEST).contains(&json.len()), "{} bytes", json.len());
            let parsed: serde_json::Value = serde_json::from_slice(&json).unwrap();
            assert!(
                parsed["notification"]["body"]
                    .as_str()
                    .unwrap()
                    .ends_with(&format!("{character}…"))
            );
        }
    }
}
