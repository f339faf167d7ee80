//! What `list_sources` gives. The schemas of a few large servers would fill a model's context, so they
//! come only with a filter.

use lasthop_readings::one_line;
use serde_json::{Value, json};

use crate::watching::{Description, Watchable};

const LONGEST_SUMMARY: usize = 80;
const MOST_RESOURCES: usize = 10;

pub fn in_brief(sources: Vec<Description>) -> Value {
    let brief = |offer: &Watchable| {
        let summary = offer.description.as_deref().and_then(|it| it.trim().lines().next());
        let takes = offer.arguments["properties"].as_object().into_iter().flatten().map(|it| it.0);
        json!({
            "name": offer.name,
            "description": summary.map(|it| one_line(it, LONGEST_SUMMARY)),
            "takes": Vec::from_iter(takes),
        })
    };
    let listed = sources.iter().map(|source| {
        let mut listed = json!(source);
        listed["events"] = source.events.iter().map(brief).collect();
        listed["tools"] = source.tools.iter().map(brief).collect();
        let uris = source.resources.iter().take(MOST_RESOURCES).map(|it| json!({"name": it.name}));
        listed["resources"] = uris.collect();
        if source.resources.len() > MOST_RESOURCES {
            listed["more_resources"] = (source.resources.len() - MOST_RESOURCES).into();
        }
        listed
    });
    let message = "For full descriptions and schemas, give a filter, such as a tool's name.";
    json!({"sources": Value::from_iter(listed), "message": message})
}

/// The offers that have every word of the filter, in their own name and description or their source's.
pub fn matching(mut sources: Vec<Description>, filter: &str) -> Value {
    let filter = filter.to_lowercase();
    sources.retain_mut(
        |Description { name, description, events, tools, resources, needs_sign_in, .. }| {
            let has_words = |more: &str| {
                let text = [name, description.as_deref().unwrap_or_default(), more]
                    .join(" ")
                    .to_lowercase();
                filter.split_whitespace().all(|word| text.contains(word))
            };
            for offers in [&mut *events, &mut *tools, &mut *resources] {
                offers.retain(|it| {
                    has_words(&format!(
                        "{} {}",
                        it.name,
                        it.description.as_deref().unwrap_or_default()
                    ))
                });
            }
            // What a source offers after a sign-in cannot be known yet.
            has_words("")
                || *needs_sign_in
                || [events, tools, resources].iter().any(|it| !it.is_empty())
        },
    );
    match sources.is_empty() {
        true => {
            json!({"sources": [], "message": "Nothing has all those words. Give fewer, or no filter."})
        }
        false => json!({"sources": sources}),
    }
}
