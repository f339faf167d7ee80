//! Finds the entries in each file, and gives them their names.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    fs, io,
    path::{Path, PathBuf},
};

use lasthop_serve::public_url::PublicUrl;
use serde_json::Value;

use super::{entry, variables};
use crate::{
    model::source::SourceName,
    watching::{SourceConfig, Unusable},
};

/// In these, a project keeps its settings.
const SETTINGS_FOLDERS: [&str; 2] = [".vscode", ".cursor"];
const STAY: &str = ", so the servers that it had stay";

#[derive(Clone, Default, PartialEq)]
pub struct Imports {
    pub sources: BTreeMap<SourceName, SourceConfig>,
    pub unusable: Unusable,
    /// Those of the environment that the sources were made with.
    pub variables: BTreeSet<String>,
    listed: BTreeMap<PathBuf, Vec<Listed>>,
}

#[derive(Clone, PartialEq)]
struct Listed {
    name: String,
    entry: Value,
    workspace: PathBuf,
}

impl Imports {
    /// Of two different servers with one name, the first that is on counts. A file that has become
    /// faulty keeps the servers that it had in `running`.
    pub fn read(files: &[PathBuf], public_url: &PublicUrl, running: &Self) -> Self {
        let mut imports = Self::default();
        for file in files {
            let last = running.listed.get(file).filter(|all| !all.is_empty());
            let (listed, fault) = match (parse(file), last) {
                (Ok(Value::Null), Some(last)) => (last.clone(), Some(format!("it is empty{STAY}"))),
                (Ok(settings), _) => (listed_in(file, &settings), None),
                (Err((why, false)), Some(last)) => (last.clone(), Some(why + STAY)),
                (Err((why, _)), _) => (Vec::new(), Some(why)),
            };
            imports.unusable.extend(fault.map(|why| (file.display().to_string(), why)));
            imports.listed.insert(file.clone(), listed);
        }
        let listed = imports.listed.clone();
        let all = files.iter().flat_map(|file| listed[file].iter().map(move |it| (file, it)));
        let mut all =
            Vec::from_iter(all.filter(|(_, it)| !entry::is_lasthop(&it.entry, public_url)));
        all.sort_by_key(|(_, it)| entry::is_off(&it.entry));
        all.into_iter().for_each(|(file, listed)| imports.add(file, listed));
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

    fn add(&mut self, file: &Path, Listed { name, entry, workspace }: &Listed) {
        let (shown, file) = (name.escape_debug(), file.display());
        let Ok(name) = SourceName::like(name) else {
            let why = format!("its name in {file} has no unaccented letter or digit");
            self.unusable.insert(shown.to_string(), why);
            return;
        };
        let is_refused = self.unusable.contains_key(name.as_str());
        match (self.sources.entry(name.clone()), entry::read(entry, workspace)) {
            (Entry::Vacant(_), Err(why)) if !is_refused => {
                self.unusable.insert(name.to_string(), format!("its entry in {file} {why}"));
            }
            (Entry::Vacant(slot), Ok(source)) if !is_refused => {
                self.variables.extend(variables::set_in(&entry.to_string()));
                slot.insert(source);
            }
            (Entry::Occupied(first), Ok(source)) if is_same_server(first.get(), &source) => {}
            _ if entry::is_off(entry) => {}
            _ => {
                let why = "an earlier entry has that name: rename one of them";
                self.unusable.insert(format!("{shown} in {file}"), why.into());
            }
        }
    }
}

fn listed_in(file: &Path, settings: &Value) -> Vec<Listed> {
    let folder = file.parent().unwrap_or(file);
    let is_settings = SETTINGS_FOLDERS.iter().any(|name| folder.ends_with(name));
    let workspace = folder.parent().filter(|_| is_settings).unwrap_or(folder);
    let own = [&settings["mcpServers"], &settings["servers"], &settings["mcp"]["servers"]];
    // Claude Code adds a server to the current project, unless it is told otherwise.
    let projects = settings["projects"].as_object().into_iter().flatten();
    let of_projects = projects.map(|(path, it)| (&it["mcpServers"], Path::new(path)));
    let mut all = Vec::new();
    for (list, workspace) in own.map(|it| (it, workspace)).into_iter().chain(of_projects) {
        all.extend(list.as_object().into_iter().flatten().map(|(name, entry)| Listed {
            name: name.clone(),
            entry: entry.clone(),
            workspace: workspace.to_owned(),
        }));
    }
    all
}

/// Their folders count only where an argument names something in them.
fn is_same_server(one: &SourceConfig, other: &SourceConfig) -> bool {
    let paths = |it: &SourceConfig| {
        let all = it.cwd.iter().flat_map(|cwd| it.args.iter().map(|arg| cwd.join(arg)));
        Vec::from_iter(all.filter(|path| path.exists()))
    };
    (&one.url, &one.headers) == (&other.url, &other.headers)
        && (&one.command, &one.args, &one.env) == (&other.command, &other.args, &other.env)
        && paths(one) == paths(other)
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
