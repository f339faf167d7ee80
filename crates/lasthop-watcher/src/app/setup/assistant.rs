//! Lasthop's entry among an assistant's MCP servers.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::{Value, json};

use super::files;
use crate::model::person::PersonId;

const NAME: &str = "lasthop";

pub struct Entry {
    command: String,
    args: [String; 5],
}

impl Entry {
    pub fn new(program: &Path, config: &Path, person: &PersonId) -> Self {
        let args = ["mcp", "--config", &config.display().to_string(), "--person", person.as_str()];
        Self { command: program.display().to_string(), args: args.map(str::to_owned) }
    }

    pub fn printed(&self) -> String {
        format!("{:#}", json!({"mcpServers": {NAME: self.as_json()}}))
    }

    /// The file with this entry, and all else as it is. `None` if it has the entry already.
    pub fn added_to(&self, file: &Path) -> Result<Option<String>> {
        let whole = files::read(file)?.unwrap_or_default();
        let text = whole.trim_start_matches('\u{feff}');
        let root = CstRootNode::parse(text, &Default::default()).map_err(|error| {
            anyhow!("{} is not JSON, at line {}", file.display(), error.line_display())
        })?;
        let misshapen = || format!("{} does not have the usual objects", file.display());
        let settings = root.object_value_or_create().with_context(misshapen)?;
        let is_vs_code = [".vscode/mcp.json", "User/mcp.json"].iter().any(|it| file.ends_with(it));
        let key =
            if is_vs_code || settings.get("servers").is_some() { "servers" } else { "mcpServers" };
        let known: Value = jsonc_parser::parse_to_serde_value(text, &Default::default())?;
        if ["command", "args"].iter().all(|it| known[key][NAME][it] == self.as_json()[it]) {
            return Ok(None);
        }
        let servers = settings.object_value_or_create(key).with_context(misshapen)?;
        let entry = CstInputValue::Object(vec![
            ("command".into(), self.command.as_str().into()),
            ("args".into(), self.args.to_vec().into()),
        ]);
        match servers.get(NAME) {
            Some(old) => old.set_value(entry),
            None => drop(servers.append(NAME, entry)),
        }
        Ok(Some(format!("{}{root}", &whole[..whole.len() - text.len()])))
    }

    fn as_json(&self) -> Value {
        json!({"command": self.command, "args": self.args})
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_file_keeps_its_comments_and_gets_the_entry_once() {
        let (folder, person) = (tempfile::tempdir().unwrap(), "me".parse().unwrap());
        let (file, entry) =
            (folder.path().join("a.json"), Entry::new("/l".as_ref(), "/c".as_ref(), &person));
        fs::write(&file, "{\n  // mine\n  \"servers\": {\n    \"z\": {\"url\": \"u\"}\n  }\n}\n")
            .unwrap();

        let text = entry.added_to(&file).unwrap().unwrap();

        assert!(
            text.starts_with(
                "{\n  // mine\n  \"servers\": {\n    \"z\": {\"url\": \"u\"},\n    \"lasthop\": {"
            ),
            "{text}"
        );
        fs::write(&file, text).unwrap();
        assert_eq!(entry.added_to(&file).unwrap(), None);
    }
}
