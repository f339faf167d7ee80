//! The config that `setup` writes, or changes with its comments kept.

use std::{
    fs::DirBuilder,
    net::{SocketAddr, TcpListener},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lasthop_serve::{config::ConfigFile, tokens::Token};
use toml_edit::{Array, DocumentMut, Item, table, value};

use super::files;
use crate::app::{config::Config, settings::usual_address, stamps::Stamps};

const PORTS_TRIED: u16 = 50;

pub struct Draft {
    pub path: PathBuf,
    /// `None` if there is no file yet.
    saved: Option<String>,
    document: DocumentMut,
}

impl Draft {
    pub fn open(path: PathBuf) -> Result<Self> {
        let saved = files::read(&path)?;
        // Its errors name the line and quote no secret.
        saved.as_ref().map(|_| Config::load(&path)).transpose()?;
        let text = saved.clone().unwrap_or_else(first_text);
        Ok(Self { document: text.trim_start_matches('\u{feff}').parse()?, path, saved })
    }

    pub fn is_new(&self) -> bool {
        self.saved.is_none()
    }

    pub fn has_changed(&self) -> bool {
        self.saved.as_ref() != Some(&self.document.to_string())
    }

    pub fn has(&self, table: &str) -> bool {
        self.document.contains_key(table)
    }

    pub fn listen_on(&mut self, address: SocketAddr) {
        set(&mut self.document["listen"], &address.to_string());
    }

    pub fn add_servers(&mut self, file: &Path, home: &Path) {
        let short = file.strip_prefix(home).map_or(file.to_owned(), |it| Path::new("~").join(it));
        let list = self.document.entry("mcp_servers").or_insert(value(Array::new()));
        if let Some(list) = list.as_array_mut() {
            list.push(short.display().to_string());
        }
    }

    pub fn turn_on(&mut self, channel: &str) {
        self.document.entry(channel).or_insert(table());
    }

    pub fn put(&mut self, channel: &str, key: &str, text: &str) {
        self.turn_on(channel);
        set(&mut self.document[channel][key], text);
    }

    /// As it would be read once saved. It makes the folder, which the database is in.
    pub fn config(&self) -> Result<Config> {
        let (mut folders, folder) = (DirBuilder::new(), self.path.parent().unwrap_or(&self.path));
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders
            .recursive(true)
            .create(folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let file = ConfigFile::new(&self.path, self.document.to_string());
        Config::read(file, Stamps::default(), &Default::default())
    }

    pub fn save(&self) -> Result<()> {
        files::replace(&self.path, self.document.to_string())
    }
}

fn set(item: &mut Item, text: &str) {
    if item.as_str() != Some(text) {
        *item = value(text);
    }
}

fn first_text() -> String {
    let usual = usual_address();
    let mut near = (0..PORTS_TRIED).map(|step| SocketAddr::new(usual.ip(), usual.port() + step));
    let listen = near.find(|address| TcpListener::bind(address).is_ok()).unwrap_or(usual);
    format!(
        "# A change here applies within seconds. `lasthop init DIR` writes a config that shows every key.\n\
         listen = \"{listen}\"\n\
         # It encrypts your sign-ins to MCP servers.\n\
         token_key = \"{}\"\n",
        Token::generate("key").reveal()
    )
}
