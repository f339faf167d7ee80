//! Where programs keep their settings on this platform.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

const CONFIG_NAME: &str = "lasthop.toml";

pub struct Places {
    pub home: PathBuf,
    /// `~/.config`, or on macOS `~/Library/Application Support`.
    pub settings: PathBuf,
    pub data: PathBuf,
}

impl Places {
    pub fn find() -> Result<Self> {
        let base = choose_native_strategy().context("cannot find your home folder: set HOME")?;
        let settings = if cfg!(target_os = "macos") { base.data_dir() } else { base.config_dir() };
        Ok(Self { home: base.home_dir().to_owned(), settings, data: base.data_dir() })
    }

    pub fn config(&self) -> PathBuf {
        self.settings.join("lasthop").join(CONFIG_NAME)
    }

    /// The files in which assistants list their MCP servers, whether or not they are there.
    pub fn assistants(&self) -> [(&'static str, PathBuf); 4] {
        [
            ("Claude Desktop", self.settings.join("Claude/claude_desktop_config.json")),
            ("Claude Code", self.home.join(".claude.json")),
            ("Cursor", self.home.join(".cursor/mcp.json")),
            ("VS Code", self.settings.join("Code/User/mcp.json")),
        ]
    }
}

/// For a command without `--config`: the one in the current folder, or else the one of `lasthop setup`.
pub fn usual_config() -> Result<PathBuf> {
    if Path::new(CONFIG_NAME).exists() {
        return Ok(CONFIG_NAME.into());
    }
    let path = Places::find()?.config();
    ensure!(
        path.exists(),
        "cannot read {CONFIG_NAME}: it is neither here nor at {}. Run `lasthop setup`, or give --config",
        path.display()
    );
    Ok(path)
}

/// `~` is the home folder, and any other relative path starts at `folder`.
pub fn resolve(path: &Path, folder: &Path) -> PathBuf {
    match path.strip_prefix("~").ok().zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(path),
    }
}
