//! Makes a source of one entry. Each error goes on from "its entry in FILE".

use std::{collections::BTreeMap, path::Path};

use lasthop_serve::public_url::PublicUrl;
use serde_json::Value;

use super::variables::expand;
use crate::{
    app::places::resolve,
    watching::{Headers, SourceConfig, SourceUrl},
};

/// However it is started: by its path, or by a launcher such as `uvx`.
pub fn is_lasthop(entry: &Value, public_url: &PublicUrl) -> bool {
    let args = entry["args"].as_array().into_iter().flatten();
    let words = [&entry["command"]].into_iter().chain(args).filter_map(Value::as_str);
    let is_our_name = |word: &&str| {
        let program = word.rsplit(['/', '\\']).next().unwrap_or_default();
        matches!(program.split(['@', '=']).next(), Some("lasthop" | "lasthop.exe"))
    };
    words.skip_while(|word| !is_our_name(word)).any(|word| word == "mcp")
        || entry["url"]
            .as_str()
            .is_some_and(|url| url.trim_end_matches('/') == public_url.join("/mcp"))
}

pub fn is_off(entry: &Value) -> bool {
    entry["disabled"] == true || entry["enabled"] == false
}

pub fn read(entry: &Value, workspace: &Path) -> Result<SourceConfig, String> {
    let fields = Fields { entry, workspace };
    if is_off(entry) {
        return Err("is turned off".into());
    }
    if !entry["headersHelper"].is_null() {
        return Err("gets its headers from a headersHelper, which the watcher does not run".into());
    }
    let mut source = SourceConfig::default();
    source.is_imported = true;
    match (fields.text("command")?, fields.text("url")?.or(fields.text("serverUrl")?)) {
        (Some(command), url) if url.is_none() || entry["type"] == "stdio" => {
            let cwd = fields
                .text("cwd")?
                .map_or(workspace.to_owned(), |it| resolve(it.as_ref(), workspace));
            let is_path = Path::new(&command).components().count() > 1;
            source.command =
                Some(if is_path { resolve(command.as_ref(), &cwd) } else { command.into() });
            (source.args, source.env, source.cwd) = (fields.args()?, fields.env()?, Some(cwd));
        }
        (_, Some(url)) => {
            let url =
                SourceUrl::try_from(url).map_err(|_| "has a url that is not http or https")?;
            let headers = Headers::try_from(fields.table("headers")?);
            source.headers = headers.map_err(|why| format!("has a wrong header: {why}"))?;
            source.url = Some(url);
        }
        (_, None) => return Err("has neither a command nor a url".into()),
    }
    Ok(source)
}

struct Fields<'a> {
    entry: &'a Value,
    workspace: &'a Path,
}

impl Fields<'_> {
    fn text(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.text_of(&self.entry[key], key)?.filter(|text| !text.trim().is_empty()))
    }

    fn args(&self) -> Result<Vec<String>, String> {
        match &self.entry["args"] {
            Value::Null => Ok(Vec::new()),
            Value::Array(all) => {
                all.iter().filter_map(|it| self.text_of(it, "args").transpose()).collect()
            }
            _ => Err("has `args` that are not a list".into()),
        }
    }

    fn env(&self) -> Result<BTreeMap<String, String>, String> {
        let mut env = BTreeMap::new();
        if let Some(file) = self.text("envFile")? {
            let lines = dotenvy::from_path_iter(resolve(file.as_ref(), self.workspace));
            env = lines
                .and_then(Iterator::collect)
                .map_err(|_| "has an envFile that cannot be read")?;
        }
        env.extend(self.table("env")?);
        Ok(env)
    }

    fn table(&self, key: &str) -> Result<BTreeMap<String, String>, String> {
        let mut table = BTreeMap::new();
        match &self.entry[key] {
            Value::Null => {}
            Value::Object(all) => {
                for (name, value) in all {
                    table.extend(self.text_of(value, key)?.map(|text| (name.clone(), text)));
                }
            }
            _ => return Err(format!("has `{key}` as something else than an object")),
        }
        Ok(table)
    }

    fn text_of(&self, value: &Value, key: &str) -> Result<Option<String>, String> {
        match value {
            Value::Null => Ok(None),
            Value::String(text) => expand(text, self.workspace).map(Some),
            Value::Number(_) | Value::Bool(_) => Ok(Some(value.to_string())),
            _ => Err(format!("has a list or an object in `{key}`, where text belongs")),
        }
    }
}
