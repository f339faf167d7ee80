//! Reads and replaces a person's files.

use std::{fs, io, path::Path};

use anyhow::{Context, Result};

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// In one step, since another program may be reading. A link stays a link, and the file keeps its
/// permissions. A new one is for its owner alone.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let writing = || -> io::Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let file = tempfile::NamedTempFile::new_in(folder)?;
        fs::write(&file, content)?;
        file.as_file().sync_all()?;
        if let Ok(old) = fs::metadata(&path) {
            fs::set_permissions(&file, old.permissions())?;
        }
        Ok(file.persist(&path).map(drop)?)
    };
    writing().with_context(|| format!("cannot write {}", path.display()))
}
