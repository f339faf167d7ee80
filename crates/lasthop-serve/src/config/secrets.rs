//! Values that a config file only points to: `{ file = "…" }`, `{ env = "…" }` and systemd's
//! `{ credential = "…" }`. They are put in place before the file is read, so any key can be one.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use toml::de::{DeTable, DeValue};

/// The path of the key, and what is wrong with it.
pub struct Unresolved(pub Vec<String>, pub anyhow::Error);

pub fn resolve(table: &mut DeTable, folder: &Path) -> Result<(), Unresolved> {
    for (key, value) in table.iter_mut() {
        let DeValue::Table(inner) = value.get_mut() else { continue };
        let outcome = match look_up(inner, folder) {
            Some(Ok(secret)) => {
                *value.get_mut() = DeValue::String(secret.into());
                Ok(())
            }
            Some(Err(error)) => Err(Unresolved(Vec::new(), error)),
            None => resolve(inner, folder),
        };
        outcome.map_err(|Unresolved(path, error)| {
            Unresolved([vec![key.get_ref().to_string()], path].concat(), error)
        })?;
    }
    Ok(())
}

/// `None` if it is a table like any other.
fn look_up(table: &DeTable, folder: &Path) -> Option<Result<String>> {
    let (way, name) = table.iter().next().filter(|_| table.len() == 1)?;
    let name = name.get_ref().as_str()?;
    let found = match way.get_ref().as_ref() {
        "env" => env::var(name).with_context(|| format!("cannot read ${name}")),
        "file" => read(&folder.join(name)),
        "credential" => credential(name).and_then(|path| read(&path)),
        "credential_path" => credential(name).map(|path| path.display().to_string()),
        _ => return None,
    };
    Some(found.and_then(|secret| {
        ensure!(!secret.trim().is_empty(), "{name} is empty");
        Ok(secret)
    }))
}

fn credential(name: &str) -> Result<PathBuf> {
    let folder = env::var_os("CREDENTIALS_DIRECTORY")
        .context("a credential is there only under systemd, with LoadCredential= in the unit")?;
    Ok(Path::new(&folder).join(name))
}

/// Editors end a file with a line break, and some begin it with a byte-order mark.
fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
}
