//! Words for people, as Fluent messages, in as many languages as there are files, with their dates
//! and amounts.
//!
//! It knows no message of its own. Internal to Lasthop: only the binaries are a public interface.

mod formats;
mod language;
mod text;

use std::{collections::BTreeMap, fmt, fs, path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow};
pub use fluent_bundle::FluentArgs as Variables;
use fluent_bundle::{FluentResource, concurrent::FluentBundle};
use unic_langid::LanguageIdentifier;

use crate::language::{ENGLISH, Loaded};
pub use crate::{formats::Formats, language::Language, text::Text};

/// A bundle for each file, so that a later file can replace one attribute and keep the others.
#[derive(Clone, Default)]
pub struct Wording {
    by_language: BTreeMap<String, Loaded>,
    /// The language for someone who speaks none of them.
    usual: Option<String>,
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
        let tag = language.to_string();
        let empty = Loaded { files: Vec::new(), formats: Arc::new(Formats::of(&tag)) };
        self.by_language.entry(tag).or_insert(empty).files.push(Arc::new(bundle));
        Ok(())
    }

    /// Says whether there is such a language. With `de-CH`, German has Swiss dates and amounts.
    pub fn set_usual(&mut self, wish: &str) -> bool {
        let Some(tag) = self.find(wish).map(|language| language.tag.to_owned()) else {
            return false;
        };
        if let Some((loaded, locale)) =
            self.by_language.get_mut(&tag).zip(wish.trim().parse::<LanguageIdentifier>().ok())
        {
            loaded.formats = Arc::new(Formats::of(&locale.to_string()));
        }
        self.usual = Some(tag);
        true
    }

    pub fn has(&self, message: &str) -> bool {
        self.by_language.values().flat_map(|it| &it.files).any(|bundle| bundle.has_message(message))
    }

    pub fn languages(&self) -> impl Iterator<Item = Language<'_>> {
        self.by_language.keys().map(|tag| self.language(tag))
    }

    /// `de-AT` finds `de`, if there is no `de-AT`.
    pub fn find(&self, wish: &str) -> Option<Language<'_>> {
        let named = |tag: &str| self.by_language.get_key_value(tag);
        let (tag, _) = named(wish).or_else(|| {
            let wish: LanguageIdentifier = wish.trim().parse().ok()?;
            named(&wish.to_string()).or_else(|| named(wish.language.as_str()))
        })?;
        Some(self.language(tag))
    }

    /// The first of the wishes that can be met, or else the usual language.
    pub fn choose<'w>(&self, wishes: impl IntoIterator<Item = &'w str>) -> Language<'_> {
        let wished = wishes.into_iter().find_map(|wish| self.find(wish));
        wished.unwrap_or_else(|| self.usual())
    }

    /// The site's own language.
    pub fn usual(&self) -> Language<'_> {
        self.language(self.usual.as_deref().unwrap_or(ENGLISH))
    }

    fn language<'a>(&'a self, tag: &'a str) -> Language<'a> {
        Language::new(&self.by_language, tag, self.usual.as_deref().unwrap_or(ENGLISH))
    }
}

impl fmt::Debug for Wording {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.by_language.keys()).finish()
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

    #[test]
    fn the_sites_region_decides_the_formats_of_its_language_alone() {
        let mut wording = Wording::of(&[("en.ftl", "a = b"), ("de.ftl", "a = b")]).unwrap();
        assert!(wording.set_usual("en_us") && !wording.set_usual("it"));
        let noon = jiff::civil::date(2027, 6, 12).at(14, 0, 0, 0);
        let written = ["en", "de"].map(|tag| wording.choose([tag]).date_and_time(noon));
        assert_eq!(
            written,
            ["Saturday, June 12, 2027, 2:00\u{202f}PM", "Samstag, 12. Juni 2027, 14:00"]
        );
    }

    #[test]
    fn a_text_that_lacks_the_readers_language_is_in_the_sites() {
        let files = ["en.ftl", "de.ftl", "fr.ftl"].map(|name| (name, "a = b"));
        let mut wording = Wording::of(&files).unwrap();
        let texts = [("de-AT", "Standl"), ("en", "Stall")];
        let text = Text::ByLanguage(texts.map(|(tag, it)| (tag.into(), it.into())).into());
        assert_eq!(text.of(wording.choose(["fr"])), "Stall");
        wording.set_usual("de");
        assert_eq!(text.of(wording.choose(["fr"])), "Standl");
        let english = wording.choose(["en"]);
        assert_eq!(["Standl", "Bude"].map(|it| text.translate(it, english)), ["Stall", "Bude"]);
    }
}
