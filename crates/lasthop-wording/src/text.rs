//! A text that an operator has written: one for all readers, or one for each language.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, Visitor},
};
use unic_langid::LanguageIdentifier;

use crate::language::{ENGLISH, Language};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Text {
    ForAll(String),
    /// It is never empty.
    ByLanguage(BTreeMap<String, String>),
}

impl Text {
    /// Where it lacks the reader's language, it gives the site's, or else English.
    pub fn of(&self, language: Language) -> &str {
        let texts = match self {
            Self::ForAll(text) => return text,
            Self::ByLanguage(texts) => texts,
        };
        let closest = |tag: &str| {
            let is_akin = |(other, _): &(&String, _)| bare(other) == bare(tag);
            texts.get(tag).or_else(|| texts.iter().find(is_akin).map(|(_, text)| text))
        };
        let found = [language.tag, language.usual, ENGLISH].into_iter().find_map(closest);
        found.or(texts.values().next()).map_or("", String::as_str)
    }

    /// Translates a stored copy of this text. One that has been reworded since stays as it is.
    pub fn translate<'a>(&'a self, copy: &'a str, language: Language) -> &'a str {
        if self.versions().any(|text| text == copy) { self.of(language) } else { copy }
    }

    pub fn versions(&self) -> impl Iterator<Item = &str> {
        let (one, several) = match self {
            Self::ForAll(text) => (Some(text), None),
            Self::ByLanguage(texts) => (None, Some(texts.values())),
        };
        one.into_iter().chain(several.into_iter().flatten()).map(String::as_str)
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let texts = if let Self::ByLanguage(texts) = self { Some(texts) } else { None };
        texts.into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }
}

fn bare(tag: &str) -> &str {
    tag.split_once('-').map_or(tag, |(language, _)| language)
}

impl Default for Text {
    fn default() -> Self {
        Self::ForAll(String::new())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(given: D) -> Result<Self, D::Error> {
        given.deserialize_any(TextVisitor)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a text, or texts by language such as { en = "Stall", de = "Stand" }"#)
    }

    fn visit_str<E>(self, text: &str) -> Result<Text, E> {
        Ok(Text::ForAll(text.trim().to_owned()))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut table: M) -> Result<Text, M::Error> {
        let mut texts = BTreeMap::new();
        while let Some((key, text)) = table.next_entry::<String, String>()? {
            let tag = key.trim().parse::<LanguageIdentifier>().ok();
            let tag = tag.filter(|tag| tag.language.as_str().len() <= 3).ok_or_else(|| {
                de::Error::custom(format!("`{key}` is not a language's tag, such as de or pt-BR"))
            })?;
            // A blank is a translation that has yet to be made.
            if !text.trim().is_empty()
                && texts.insert(tag.to_string(), text.trim().to_owned()).is_some()
            {
                return Err(de::Error::custom(format!("`{tag}` is given twice")));
            }
        }
        if texts.is_empty() {
            return Err(de::Error::custom("give the text in at least one language"));
        }
        Ok(Text::ByLanguage(texts))
    }
}
