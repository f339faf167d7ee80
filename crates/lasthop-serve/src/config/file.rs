//! TOML files that people edit. Every fault names the file, the line and the key.

use std::{
    fmt::Display,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::config::secrets::{self, Unresolved};

pub struct ConfigFile {
    path: PathBuf,
    text: String,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self> {
        let text =
            fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(path, text))
    }

    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Without the byte-order mark that Windows editors put first.
    pub fn text(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }

    /// What relative paths in the file are relative to.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.deserialize(self.document()?)
    }

    /// For a service's own config, in which any text may come from a file or the environment.
    pub fn parse_with_secrets<T: DeserializeOwned>(&self) -> Result<T> {
        let mut document = self.document()?;
        secrets::resolve(document.get_mut(), self.folder())
            .map_err(|Unresolved(key, error)| self.fault(&key, format_args!("{error:#}")))?;
        self.deserialize(document)
    }

    /// Unlike toml's own errors, these never quote a whole line, which may hold a secret.
    fn document(&self) -> Result<Spanned<DeTable<'_>>> {
        DeTable::parse(&self.text).map_err(|error| {
            self.located(start(&error), self.key_on_line(start(&error)), error.message())
        })
    }

    fn deserialize<T: DeserializeOwned>(&self, document: Spanned<DeTable>) -> Result<T> {
        serde_path_to_error::deserialize(toml::Deserializer::from(document)).map_err(|error| {
            let key = error.path().to_string();
            self.located(start(error.inner()), key.trim_matches('.'), error.inner().message())
        })
    }

    /// A fault that only shows between keys. `key` is a path, with array positions as numbers.
    pub fn fault(&self, key: &[impl AsRef<str>], message: impl Display) -> Error {
        let root = DeValue::Table(DeTable::parse_recoverable(&self.text).0.into_inner());
        let (mut value, mut offset, mut name) = (Some(&root), 0, String::new());
        for part in key.iter().map(AsRef::as_ref) {
            let child = match (value, part.parse::<usize>()) {
                (Some(array @ DeValue::Array(_)), Ok(position)) => {
                    name.push_str(&format!("[{position}]"));
                    array.get(position)
                }
                _ => {
                    name.push_str(&format!(".{part}"));
                    value.and_then(|table| table.get(part))
                }
            };
            offset = child.map_or(offset, |child| child.span().start);
            value = child.map(|child| child.get_ref());
        }
        self.located(offset, name.trim_start_matches('.'), message)
    }

    fn located(&self, offset: usize, key: &str, message: impl Display) -> Error {
        let place = format!("{}, line {}", self.path.display(), self.line_of(offset) + 1);
        match key {
            "" => anyhow!("{place}: {message}"),
            key => anyhow!("{place}: {key}: {message}"),
        }
    }

    fn line_of(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn key_on_line(&self, offset: usize) -> &str {
        let line = self.text.lines().nth(self.line_of(offset)).unwrap_or_default();
        line.split_once('=').map_or("", |(key, _)| key.trim())
    }
}

fn start(error: &toml::de::Error) -> usize {
    error.span().map_or(0, |span| span.start)
}

/// Writes `(name, text)` files into `folder`, or none of them if one exists already.
pub fn write_new(folder: &Path, files: &[(&str, &str)]) -> Result<Vec<PathBuf>> {
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    for path in &paths {
        ensure!(
            !path.exists(),
            "{} exists already: move it away, or choose another folder",
            path.display()
        );
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    // Tokens and passwords go in these files.
    let mut owner_only = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut owner_only, 0o600);
    for (path, (_, text)) in paths.iter().zip(files) {
        owner_only
            .write(true)
            .create_new(true)
            .open(path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(paths)
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        items: Vec<Item>,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Item {
        size: u8,
    }

    const CLEAN: &str = "[[items]]\nsize = 1\n[[items]]\nsize = 2\n";

    fn error(text: &str) -> String {
        ConfigFile::new("a.toml", text).parse::<Sample>().unwrap_err().to_string()
    }

    #[test]
    fn a_wrong_value_or_key_is_located() {
        assert!(
            error(&CLEAN.replace('2', "'big'"))
                .starts_with("a.toml, line 4: items[1].size: invalid type")
        );
        assert!(
            error(&CLEAN.replace("size = 2", "sise = 2"))
                .starts_with("a.toml, line 4: items[1].sise: unknown")
        );
        assert_eq!(error(""), "a.toml, line 1: missing field `items`");
    }

    #[test]
    fn a_syntax_error_names_the_key_but_not_the_value() {
        let message = error("\ntoken = \"secret\n");
        assert!(message.starts_with("a.toml, line 2: token: "), "{message}");
        assert!(!message.contains("secret"));
    }

    #[test]
    fn a_fault_between_keys_is_located_too() {
        let fault = ConfigFile::new("a.toml", CLEAN).fault(&["items", "1", "size"], "too small");
        assert_eq!(fault.to_string(), "a.toml, line 4: items[1].size: too small");
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let parse = |text: &str| ConfigFile::new("a.toml", text).parse::<Sample>().unwrap();
        assert_eq!(parse(&format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"))), parse(CLEAN));
    }

    #[test]
    fn nothing_is_written_when_one_file_exists() {
        let folder = tempfile::tempdir().unwrap();
        write_new(folder.path(), &[("b", "mine")]).unwrap();

        assert!(write_new(folder.path(), &[("a", "new"), ("b", "new")]).is_err());

        assert!(!folder.path().join("a").exists());
        assert_eq!(fs::read_to_string(folder.path().join("b")).unwrap(), "mine");
    }
}
