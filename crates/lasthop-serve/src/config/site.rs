//! The `[site]` table: whose pages these are, and the languages that they speak.

use std::{fs, path::PathBuf};

use anyhow::Result;
use axum::body::Bytes;
use lasthop_wording::Wording;
use serde::Deserialize;

use crate::config::ConfigFile;

const LARGEST_LOGO: u64 = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteConfig {
    name: Option<String>,
    logo: Option<PathBuf>,
    language: Option<String>,
    languages: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Site {
    pub name: String,
    pub logo: Option<Logo>,
    pub wording: Wording,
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

    pub fn load(
        &self,
        file: &ConfigFile,
        usual_name: &str,
        built_in: &[(&str, &str)],
    ) -> Result<Site> {
        let fault =
            |key, error: anyhow::Error| file.fault(&["site", key], format_args!("{error:#}"));
        let mut wording = Wording::of(built_in)?;
        if let Some(folder) = &self.languages {
            wording.add_folder(&file.folder().join(folder)).map_err(|it| fault("languages", it))?;
        }
        if self.language.as_ref().is_some_and(|tag| wording.find(tag).is_none()) {
            let known = Vec::from_iter(wording.languages().map(|language| language.tag)).join(", ");
            return Err(file.fault(&["site", "language"], format_args!("expected one of {known}")));
        }
        wording.usual = self.language.clone();
        let logo = self.logo.as_ref().map(|logo| Logo::read(file.folder().join(logo)));
        Ok(Site {
            name: self.name.as_deref().unwrap_or(usual_name).to_owned(),
            logo: logo.transpose().map_err(|error| fault("logo", error))?,
            wording,
        })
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
