//! Words for people, as Fluent messages, in as many languages as there are files.
//!
//! It knows no message of its own. Internal to Lasthop: only the binaries are a public interface.

mod language;

use std::{fs, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow};
pub use fluent_bundle::FluentArgs as Variables;
use fluent_bundle::{FluentResource, concurrent::FluentBundle};
use unic_langid::LanguageIdentifier;

pub use crate::language::Language;
use crate::language::{ENGLISH, Files};

/// A bundle for each file, so that a later file can replace one attribute and keep the others.
#[derive(Clone, Default)]
pub struct Wording {
    by_language: Files,
    /// The language for someone who speaks none of them.
    pub usual: Option<String>,
}

impl Wording {
    /// From the names and texts of `LANGUAGE.ftl` files.
    pub fn of(built_in: &[(&str, &str)]) -> Result<Self> {
        let mut wording = Self::default();
        for (name, text) in built_in {
            wording.add(Path::new(name), text)?;
        }
        Ok(wording)
    }

    /// Adds each `LANGUAGE.ftl` in `folder`. Its texts come before those of earlier files.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let unreadable = || format!("cannot read {}", folder.display());
        for entry in fs::read_dir(folder).with_context(unreadable)? {
            let path = entry.with_context(unreadable)?.path();
            let is_hidden = path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ftl")) && !is_hidden {
                let text = fs::read_to_string(&path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                self.add(&path, &text)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, text: &str) -> Result<()> {
        // Windows editors put a byte-order mark first.
        let (name, text) = (path.display(), text.trim_start_matches('\u{feff}'));
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let language: LanguageIdentifier = stem
            .parse()
            .map_err(|_| anyhow!("{name}: name it for its language, such as de.ftl"))?;
        let resource = FluentResource::try_new(text.to_owned()).map_err(|(_, errors)| {
            let line =
                text.bytes().take(errors[0].pos.start).filter(|&byte| byte == b'\n').count() + 1;
            anyhow!("{name}, line {line}: {}", errors[0])
        })?;
        let mut bundle = FluentBundle::new_concurrent(vec![language.clone()]);
        // The invisible direction marks would end up in subjects, and in references that people copy.
        bundle.set_use_isolating(false);
        bundle.add_resource_overriding(resource);
        self.by_language.entry(language.to_string()).or_default().push(Arc::new(bundle));
        Ok(())
    }

    pub fn has(&self, message: &str) -> bool {
        self.by_language.values().flatten().any(|bundle| bundle.has_message(message))
    }

    pub fn languages(&self) -> impl Iterator<Item = Language<'_>> {
        self.by_language.keys().map(|tag| Language::new(&self.by_language, tag))
    }

    /// `de-AT` finds `de`, if there is no `de-AT`.
    pub fn find(&self, wish: &str) -> Option<Language<'_>> {
        let named = |tag: &str| self.by_language.get_key_value(tag);
        let (tag, _) = named(wish).or_else(|| {
            let wish: LanguageIdentifier = wish.trim().parse().ok()?;
            named(&wish.to_string()).or_else(|| named(wish.language.as_str()))
        })?;
        Some(Language::new(&self.by_language, tag))
    }

    /// The first of the wishes that can be met, or else the usual language.
    pub fn choose<'w>(&self, wishes: impl IntoIterator<Item = &'w str>) -> Language<'_> {
        let wished = wishes.into_iter().find_map(|wish| self.find(wish));
        let usual = || self.find(self.usual.as_deref()?);
        wished.or_else(usual).unwrap_or_else(|| Language::new(&self.by_language, ENGLISH))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wish_is_met_as_closely_as_it_can_be_and_english_fills_the_gaps() {
        let files = [
            ("en.ftl", "a = one\nb = two\nc = three"),
            ("de.ftl", "a = eins\nb = zwei"),
            ("de-AT.ftl", "a = oans"),
        ];
        let wording = Wording::of(&files).unwrap();
        let count = |wishes: &[&str]| {
            let language = wording.choose(wishes.iter().copied());
            ["a", "b", "c"].map(|id| language.text(id, &Variables::new()).unwrap()).join(" ")
        };
        assert_eq!(count(&["it", "DE-at"]), "oans zwei three");
        assert_eq!(count(&["de-CH", "en"]), "eins zwei three");
        assert_eq!(count(&["*", ""]), "one two three");
    }
}
