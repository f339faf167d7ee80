//! The payload: Declarative Web Push JSON, shortened to fit.

use serde::Serialize;

use crate::channel::{Brief, Button, shorten};

/// RFC 8291 allows 3,993 bytes, but some push services take only about this many.
const LARGEST: usize = 2800;
/// Room for most payloads, and for what encryption adds.
const USUAL_SIZE: usize = 1000;
const LONGEST_TITLE: usize = 120;
const LONGEST_LABEL: usize = 60;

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
    action: String,
    title: String,
    navigate: &'a str,
}

#[derive(Serialize)]
struct Data<'a> {
    seen_url: &'a str,
    /// For the actions, in their order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answer_urls: Vec<&'a str>,
}

pub(super) fn to_json(brief: &Brief) -> Vec<u8> {
    let Brief { id: tag, lang, seen_url, .. } = brief;
    let title = shorten(&brief.title, LONGEST_TITLE);
    let navigate = brief.tap_target();
    let action =
        |action, label, navigate| Action { action, title: shorten(label, LONGEST_LABEL), navigate };
    // A browser that shows this without our worker can only open the page.
    let answers = brief.buttons().iter().enumerate();
    let mut actions = Vec::from_iter(
        answers.map(|(place, it)| action(place.to_string(), &it.label, &brief.page)),
    );
    let settings = brief.settings.as_ref().filter(|_| actions.is_empty());
    actions.extend(settings.map(|Button { label, url }| action("settings".into(), label, url)));
    let with_body = |body: &str| {
        let answer_urls = brief.buttons().iter().map(|it| &*it.url).collect();
        let (actions, data) = (&actions, Data { seen_url, answer_urls });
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

fn to_vec(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::with_capacity(USUAL_SIZE);
    serde_json::to_writer(&mut json, value).expect("it is text");
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_of_any_kind_is_shortened_to_fit() {
        for character in ["a", "é", "🎪", "\"", "\u{1}"] {
            let text = character.repeat(5000);
            let link = format!("https://town.example/{}", "x".repeat(1700));

            let json = to_json(&Brief {
                settings: Some(Button { label: text.clone(), url: "m".repeat(150) }),
                choices: Vec::new(),
                is_link_a_models: false,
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
