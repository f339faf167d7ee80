//! The path by which a service and an assistant can start this program, also next month.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lasthop_serve::process::print;

use super::files;
use crate::app::places::Places;

/// `uvx` runs a program from its cache, which may be emptied at any time. That one is copied.
pub fn lasting_path(places: &Places) -> Result<PathBuf> {
    let running = env::current_exe().context("cannot tell where this program is")?;
    if !running.ancestors().any(is_a_cache) {
        return Ok(running);
    }
    let copy = places.data.join("lasthop/bin/lasthop");
    files::replace(&copy, fs::read(&running)?)?;
    fs::set_permissions(&copy, fs::metadata(&running)?.permissions())?;
    print(format_args!("This program runs from a cache, so it is copied to {}.", copy.display()))?;
    Ok(copy)
}

/// uv also tags each virtual environment, and one that `uv tool install` made stays.
fn is_a_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists() && !folder.join("pyvenv.cfg").exists()
}
