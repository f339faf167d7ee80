//! Finds the value in a tool's result, in any of the forms in which servers give it.

use serde_json::{Deserializer, value::RawValue};

use super::{
    node::{Kind, Node, quoted},
    tidying::{Ignored, stand_in, tidy},
};

/// What SDKs put around a value that is no record.
pub const WRAPPERS: [&str; 2] = ["result", "content"];
/// The most text that may come before or after the JSON in one block.
const LONGEST_REMARK: usize = 500;

pub struct Content {
    /// `structuredContent`, else the JSON in the blocks, else their text.
    json: String,
    /// Prose and images beside the JSON.
    pub(crate) remarks: String,
    pub(crate) has_blocks: bool,
    pub(crate) is_structured: bool,
    pub is_flagged_as_error: bool,
}

#[derive(Default)]
struct Blocks {
    /// With commas between them.
    values: String,
    count: usize,
    prose: String,
}

impl Content {
    /// `None` if this is neither the result of a tool nor the contents of a resource.
    pub fn of(result: &str) -> Option<Self> {
        let (mut list, mut structured, mut is_flagged_as_error) = (None, None, false);
        Node::parse(result)?.each_field(|name, value| match &*name {
            _ if value.kind() == Kind::Null => {}
            "content" | "contents" => list = Some(value),
            "structuredContent" => structured = Some(value),
            "isError" => is_flagged_as_error = value.json() == "true",
            _ => {}
        });
        // An error's words are in its text.
        let structured = structured.filter(|_| !is_flagged_as_error || list.is_none());
        if list.is_none() && structured.is_none() && !is_flagged_as_error {
            return None;
        }

        let (mut blocks, mut has_blocks) = (Blocks::default(), structured.is_some());
        list.unwrap_or(Node::NULL).each_item(|block| {
            has_blocks = true;
            blocks.add(block, structured.is_none());
        });
        let (json, remarks) = match structured.map(|whole| (whole, wrapped(whole))) {
            None => blocks.into_value(),
            Some((_, Some((name, inner)))) if inner.kind() == Kind::Text => {
                blocks.add_text(&inner.text());
                let (json, remarks) = blocks.into_value();
                (format!(r#"{{"{name}":{json}}}"#), remarks)
            }
            Some((whole, _)) => {
                tidy(whole, &Ignored::default(), &mut blocks.values);
                (blocks.values, blocks.prose)
            }
        };
        let is_structured = structured.is_some();
        Some(Self { json, remarks, has_blocks, is_structured, is_flagged_as_error })
    }

    pub(crate) fn whole(&self) -> Node<'_> {
        Node::written(&self.json)
    }

    /// Without a wrapper.
    pub(crate) fn value(&self) -> Node<'_> {
        wrapped(self.whole()).map_or(self.whole(), |(_, inner)| inner)
    }

    /// The value as JSON text, without a wrapper.
    pub fn json(&self) -> &str {
        self.value().json()
    }
}

fn wrapped(node: Node<'_>) -> Option<(&'static str, Node<'_>)> {
    let (name, inner) = node.only_field()?;
    Some((WRAPPERS.into_iter().find(|it| *it == name)?, inner))
}

impl Blocks {
    /// Beside `structuredContent`, text only repeats it.
    fn add(&mut self, block: Node, takes_text: bool) {
        let block = block.field("resource").unwrap_or(block);
        let (mut text, mut bytes, mut link) = (None, None, None);
        block.each_field(|name, value| match &*name {
            "text" => text = Some(value),
            "data" | "blob" => bytes = Some(value),
            "uri" => link = Some(value),
            _ => {}
        });
        match (text, bytes, link) {
            (Some(text), ..) if takes_text => self.add_text(&text.text()),
            (None, Some(bytes), _) => {
                let media_type = block.field("mimeType").unwrap_or(Node::NULL).text();
                self.add_prose(&stand_in(&media_type, &bytes.text()));
            }
            (None, None, Some(link)) => self.add_prose(&link.text()),
            _ => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        let (length, count) = (self.values.len(), self.count);
        match self.add_json_in(text) {
            Some(around) => around.into_iter().for_each(|remark| self.add_prose(remark)),
            None => {
                self.values.truncate(length);
                self.count = count;
                self.add_prose(text);
            }
        }
    }

    /// Takes JSON that stands alone, follows a sentence that ends in a colon, or is in a Markdown
    /// fence. Gives the text before and after it.
    fn add_json_in<'a>(&mut self, text: &'a str) -> Option<[&'a str; 2]> {
        let text = text.trim_start_matches('\u{feff}');
        let start = text[..text.floor_char_boundary(LONGEST_REMARK)].find(['{', '['])?;
        let (before, json) = (text[..start].trim(), &text[start..]);
        let fenced = before.strip_suffix("```json").or(before.strip_suffix("```"));
        if !(before.is_empty() || before.ends_with(':') || fenced.is_some()) {
            return None;
        }
        let (mut values, mut end) = (Deserializer::from_str(json).into_iter::<&RawValue>(), 0);
        while let Some(value) = values.next().and_then(Result::ok).map(Node::from)
            && value.is_container()
        {
            self.values.extend((self.count > 0).then_some(','));
            tidy(value, &Ignored::default(), &mut self.values);
            (self.count, end) = (self.count + 1, values.byte_offset());
        }
        let after = match (fenced, json[end..].trim_end()) {
            (Some(_), rest) => rest.trim_start().strip_prefix("```")?,
            (None, rest) if rest.is_empty() || rest.starts_with("\n\n") => rest,
            (None, _) => return None,
        };
        (end > 0 && after.len() <= LONGEST_REMARK).then_some([fenced.unwrap_or(before), after])
    }

    fn add_prose(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.prose.extend((!self.prose.is_empty()).then_some('\n'));
            self.prose.push_str(text.trim());
        }
    }

    /// The value as JSON, and the remarks beside it.
    fn into_value(self) -> (String, String) {
        let Self { values, count, prose } = self;
        match count {
            0 if Node::parse(&prose).is_some_and(|it| !it.is_container()) => (prose, String::new()),
            0 => (quoted(&prose), String::new()),
            1 => (values, prose),
            _ => (format!("[{values}]"), prose),
        }
    }
}
