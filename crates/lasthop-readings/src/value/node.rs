//! A view of JSON text that parses one level at a time.

use std::{borrow::Cow, fmt};

use serde::{
    Deserializer as _,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Deserializer, value::RawValue};

/// Valid JSON, with no space around it.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a str);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Null,
    Flag,
    Number,
    Text,
    List,
    Record,
}

impl<'a> Node<'a> {
    pub const NULL: Self = Self("null");

    pub fn parse(json: &'a str) -> Option<Self> {
        serde_json::from_str::<&RawValue>(json).ok().map(Self::from)
    }

    /// For JSON that this crate has written.
    pub fn written(json: &'a str) -> Self {
        Self(json)
    }

    pub fn json(self) -> &'a str {
        self.0
    }

    pub fn kind(self) -> Kind {
        match self.0.as_bytes().first() {
            Some(b'{') => Kind::Record,
            Some(b'[') => Kind::List,
            Some(b'"') => Kind::Text,
            Some(b't' | b'f') => Kind::Flag,
            Some(b'n') | None => Kind::Null,
            Some(_) => Kind::Number,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Record)
    }

    /// Null, or a text of nothing but space.
    pub fn is_blank(self) -> bool {
        matches!(self.kind(), Kind::Null | Kind::Text) && self.text().trim().is_empty()
    }

    pub fn is_empty(self) -> bool {
        self.is_blank() || matches!(self.0, "[]" | "{}")
    }

    pub fn has_several_lines(self) -> bool {
        self.kind() == Kind::Text && self.text().trim().contains('\n')
    }

    /// A text's characters, nothing for null, and the JSON of anything else.
    pub fn text(self) -> Cow<'a, str> {
        match self.kind() {
            Kind::Null => "".into(),
            // As bytes, serde_json also takes half of a surrogate pair.
            Kind::Text if self.0.contains('\\') => {
                Deserializer::from_str(self.0).deserialize_bytes(Lossy).unwrap_or_default().into()
            }
            Kind::Text => self.0[1..self.0.len() - 1].into(),
            _ => self.0.into(),
        }
    }

    /// Does nothing unless this is a list.
    pub fn each_item(self, mut visit: impl FnMut(Self)) {
        if self.kind() == Kind::List {
            self.each_part(&mut |_, item| visit(item));
        }
    }

    /// Does nothing unless this is a record.
    pub fn each_field(self, mut visit: impl FnMut(Cow<'a, str>, Self)) {
        if self.kind() == Kind::Record {
            self.each_part(&mut |name, value| visit(name.text(), value));
        }
    }

    pub fn field(self, wanted: &str) -> Option<Self> {
        let mut found = None;
        self.each_field(|name, value| found = (name == wanted).then_some(value).or(found));
        found
    }

    /// The field of a record that has exactly one.
    pub fn only_field(self) -> Option<(Cow<'a, str>, Self)> {
        let (mut count, mut last) = (0, None);
        self.each_field(|name, value| (count, last) = (count + 1, Some((name, value))));
        last.filter(|_| count == 1)
    }

    fn each_part(self, visit: &mut dyn FnMut(Self, Self)) {
        let walked = Deserializer::from_str(self.0).deserialize_any(Parts(visit));
        debug_assert!(walked.is_ok());
    }
}

impl<'a> From<&'a RawValue> for Node<'a> {
    fn from(raw: &'a RawValue) -> Self {
        Self(raw.get())
    }
}

pub fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a text serialises")
}

struct Parts<'v, 'a>(&'v mut dyn FnMut(Node<'a>, Node<'a>));

impl<'a> Visitor<'a> for Parts<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a record")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element::<&RawValue>()? {
            self.0(Node::NULL, item.into());
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some((name, value)) = fields.next_entry::<&RawValue, &RawValue>()? {
            self.0(name.into(), value.into());
        }
        Ok(())
    }
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
