//! The payload: Declarative Web Push JSON, shortened to fit.

use serde::Serialize;

use crate::channel::{Brief, Button};

/// RFC 8291 allows 3,993 bytes, but some push services take only about this many.
const LARGEST: usize = 2800;
/// Room for most payloads, and for what encryption adds.
const USUAL_SIZE: usize = 1000;
const LONGEST_TITLE: usize = 120;
const LONGEST_LABEL: usize = 60;
/// A link cannot be shortened, so a longer link is replaced by our own page.
const LONGEST_LINK: usize = 1800;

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

pub(super) fn to_json(brief: &Brief) -> Vec<u8> {
    let Brief { id: tag, lang, seen_url, .. } = brief;
    let title = shorten(&brief.title, LONGEST_TITLE);
    let navigate = brief.link.as_ref().filter(|link| fits(link)).unwrap_or(&brief.page);
    let settings = brief.settings.as_ref().map(|Button { label, url }| Action {
        action: "settings",
        title: shorten(label, LONGEST_LABEL),
        navigate: url,
    });
    let with_body = |body: &str| {
        let (actions, data) = (settings.as_slice(), Data { seen_url });
        let notification = Shown { title: &title, body, navigate, tag, lang, actions, data };
        to_vec(&Declarative { web_push: 8030, notification })
    };
    let whole = with_body(&brief.body);
    if whole.len() <= LARGEST {
        return whole;
    }
    let room = LARGEST.saturating_sub(with_body("").len());
    with_body(&shorten(&brief.body, room))
}

fn fits(link: &str) -> bool {
    to_vec(&link).len() <= LONGEST_LINK
}

fn to_vec(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(USUAL_SIZE);
    serde_json::to_writer(&mut json, value).expect("it is text");
    json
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
            let link = format!("https://town.example/{}", "x".repeat(1700));
            assert!(fits(&link));

            let json = to_json(&Brief {
                settings: Some(Button { label: text.clone(), url: "m".repeat(150) }),
                is_urgent: true,
                title: text.clone(),
                body: text,
                link: Some(link),
                page: "p".repeat(150),
                id: "t".repeat(32),
                lang: "en".into(),
                seen_url: "s".repeat(150),
            });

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
