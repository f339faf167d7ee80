//! The `[site]` table: whose pages these are, and the languages that they speak.

use std::{fs, path::PathBuf};

use anyhow::Result;
use axum::body::Bytes;
use lasthop_wording::{Text, Wording};
use serde::Deserialize;

use super::public_url::web_url;
use crate::config::ConfigFile;

const LARGEST_LOGO: u64 = 1 << 20;
const SHELL_LANGUAGES: &[(&str, &str)] = &[
    ("en.ftl", include_str!("../../shell/languages/en.ftl")),
    ("de.ftl", include_str!("../../shell/languages/de.ftl")),
    ("es.ftl", include_str!("../../shell/languages/es.ftl")),
    ("fr.ftl", include_str!("../../shell/languages/fr.ftl")),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteConfig {
    name: Option<String>,
    logo: Option<PathBuf>,
    language: Option<String>,
    languages: Option<PathBuf>,
    contact: Option<Text>,
    privacy: Option<Text>,
    imprint: Option<Text>,
    accessibility: Option<Text>,
}

#[derive(Clone)]
pub struct Site {
    pub name: String,
    pub logo: Option<Logo>,
    pub wording: Wording,
    pub contact: Option<Text>,
    /// The privacy notice, the imprint and the accessibility statement, by their keys. Each is a
    /// text or a URL.
    pub statements: Vec<(&'static str, Text)>,
}

#[derive(Clone)]
pub struct Logo {
    pub media_type: &'static str,
    pub bytes: Bytes,
}

impl SiteConfig {
    /// As the config writes them.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.logo.iter().chain(&self.languages)
    }

    /// `usual_name` is the site's unless the table has one.
    pub fn load(
        &self,
        file: &ConfigFile,
        usual_name: &Text,
        built_in: &[&[(&str, &str)]],
    ) -> Result<Site> {
        let fault =
            |key, error: anyhow::Error| file.fault(&["site", key], format_args!("{error:#}"));
        let mut wording = Wording::of(&[SHELL_LANGUAGES, &built_in.concat()].concat())?;
        if let Some(folder) = &self.languages {
            wording.add_folder(&file.folder().join(folder)).map_err(|it| fault("languages", it))?;
        }
        if self.language.as_ref().is_some_and(|tag| !wording.set_usual(tag)) {
            let known = Vec::from_iter(wording.languages().map(|language| language.tag)).join(", ");
            return Err(file.fault(&["site", "language"], format_args!("expected one of {known}")));
        }
        let logo = self.logo.as_ref().map(|logo| Logo::read(file.folder().join(logo)));
        Ok(Site {
            name: self.name.as_deref().unwrap_or(usual_name.of(wording.usual())).to_owned(),
            logo: logo.transpose().map_err(|error| fault("logo", error))?,
            contact: self.contact.clone(),
            statements: self.statements(file)?,
            wording,
        })
    }

    fn statements(&self, file: &ConfigFile) -> Result<Vec<(&'static str, Text)>> {
        let all = [
            ("privacy", &self.privacy),
            ("imprint", &self.imprint),
            ("accessibility", &self.accessibility),
        ];
        let given = all.into_iter().filter_map(|(key, text)| Some((key, text.clone()?)));
        let check = |(key, text): (&'static str, Text)| {
            // One word is the name of a file, or a URL that lacks its start.
            if text.versions().any(|it| !it.contains(char::is_whitespace) && web_url(it).is_none())
            {
                let advice =
                    r#"give a URL that starts with https://, a text, or { file = "PATH" }"#;
                return Err(file.fault(&["site", key], advice));
            }
            Ok((key, text))
        };
        given.map(check).collect()
    }
}

impl Logo {
    fn read(path: PathBuf) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let media_type = match extension.as_str() {
            "svg" => "image/svg+xml",
            "png" => "image/png",
            "jpg" | "jpeg" => "image/jpeg",
            _ => anyhow::bail!("expected a .svg, .png or .jpg file"),
        };
        let unreadable = |error| anyhow::anyhow!("cannot read {}: {error}", path.display());
        let size = fs::metadata(&path).map_err(unreadable)?.len();
        anyhow::ensure!(size <= LARGEST_LOGO, "it may have at most 1 MiB");
        Ok(Self { media_type, bytes: fs::read(&path).map_err(unreadable)?.into() })
    }
}
