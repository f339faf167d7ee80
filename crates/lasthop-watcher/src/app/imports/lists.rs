//! Finds the entries in each file, and gives them their names.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs, io,
    path::{Path, PathBuf},
};

use lasthop_serve::public_url::PublicUrl;
use serde_json::Value;

use super::entry;
use crate::{
    model::source::SourceName,
    watching::{SourceConfig, Unusable},
};

/// In these, a project keeps its settings.
const SETTINGS_FOLDERS: [&str; 2] = [".vscode", ".cursor"];

#[derive(Clone, Default, PartialEq)]
pub struct Imports {
    pub sources: BTreeMap<SourceName, SourceConfig>,
    pub unusable: Unusable,
    /// Of whole files. A file that is missing is only unusable.
    pub faults: Vec<String>,
}

impl Imports {
    /// Of two different servers with one name, the first counts.
    pub fn read(files: &[PathBuf], public_url: &PublicUrl) -> Self {
        let mut imports = Self::default();
        for file in files {
            match parse(file) {
                Ok(settings) => imports.add_file(file, &settings, public_url),
                Err((why, is_missing)) => {
                    imports
                        .faults
                        .extend((!is_missing).then(|| format!("{}: {why}", file.display())));
                    imports.unusable.insert(file.display().to_string(), why);
                }
            }
        }
        imports
    }

    /// A table with a `url` or a `command` takes the place of the entry with its name, and any other
    /// adds to it. Gives the entries that are no source in the end.
    pub fn add_to(&self, tables: &mut BTreeMap<SourceName, SourceConfig>) -> Unusable {
        let mut unusable = self.unusable.clone();
        let is_whole = |table: &SourceConfig| table.url.is_some() || table.command.is_some();
        for (name, entry) in &self.sources {
            let table = tables.remove(name).unwrap_or_default();
            tables.insert(
                name.clone(),
                if is_whole(&table) { table } else { table.added_to(entry.clone()) },
            );
        }
        // Removing a server from an assistant must not keep the watcher from starting.
        let has_files = !self.sources.is_empty() || !self.unusable.is_empty();
        tables.retain(|name, table| {
            if is_whole(table) {
                unusable.remove(name.as_str());
            } else if has_files {
                let why = "its table has no `url` or `command`, and no file in mcp_servers has that server";
                unusable.entry(name.to_string()).or_insert(why.into());
            }
            is_whole(table) || !has_files
        });
        unusable
    }

    fn add_file(&mut self, file: &Path, settings: &Value, public_url: &PublicUrl) {
        let folder = file.parent().unwrap_or(file);
        let is_settings = SETTINGS_FOLDERS.iter().any(|name| folder.ends_with(name));
        let workspace = folder.parent().filter(|_| is_settings).unwrap_or(folder);
        let own = [&settings["mcpServers"], &settings["servers"], &settings["mcp"]["servers"]];
        // Claude Code adds a server to the current project, unless it is told otherwise.
        let projects = settings["projects"].as_object().into_iter().flatten();
        let of_projects = projects.map(|(path, it)| (&it["mcpServers"], Path::new(path)));
        for (list, workspace) in own.map(|it| (it, workspace)).into_iter().chain(of_projects) {
            for (name, entry) in list.as_object().into_iter().flatten() {
                if !entry::is_lasthop(entry, public_url) {
                    self.add(name, file, entry::read(entry, workspace));
                }
            }
        }
    }

    fn add(&mut self, given_name: &str, file: &Path, entry: Result<SourceConfig, String>) {
        let (shown, file) = (given_name.escape_debug(), file.display());
        let Ok(name) = SourceName::like(given_name) else {
            let why = format!("its name in {file} has no unaccented letter or digit");
            self.unusable.insert(shown.to_string(), why);
            return;
        };
        let is_refused = self.unusable.contains_key(name.as_str());
        match (self.sources.entry(name.clone()), entry) {
            (Entry::Vacant(_), Err(why)) if !is_refused => {
                self.unusable.insert(name.to_string(), format!("its entry in {file} {why}"));
            }
            (Entry::Vacant(slot), Ok(source)) if !is_refused => drop(slot.insert(source)),
            (Entry::Occupied(first), Ok(source)) if is_same_server(first.get(), &source) => {}
            _ => {
                let why = "an earlier entry has that name: rename one of them";
                self.unusable.insert(format!("{shown} in {file}"), why.into());
            }
        }
    }
}

fn is_same_server(one: &SourceConfig, other: &SourceConfig) -> bool {
    (&one.url, &one.command, &one.args) == (&other.url, &other.command, &other.args)
}

/// The error also says whether the file is missing.
fn parse(file: &Path) -> Result<Value, (String, bool)> {
    let bytes = fs::read(file).map_err(|error| {
        (format!("cannot read it: {error}"), error.kind() == io::ErrorKind::NotFound)
    })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    match jsonc_parser::parse_to_serde_value::<Value>(&text, &Default::default()) {
        Ok(settings @ (Value::Object(_) | Value::Null)) => Ok(settings),
        Ok(_) => Err(("it is not a JSON object".into(), false)),
        Err(error) => {
            let (line, column) = (error.line_display(), error.column_display());
            Err((format!("it is not JSON, at line {line}, column {column}"), false))
        }
    }
}
