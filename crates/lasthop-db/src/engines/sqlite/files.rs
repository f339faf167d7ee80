//! Whether the files that are open are still the ones at their paths. SQLite goes on writing to a
//! file that has been deleted, and all that it writes there is lost at the next start.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Mutex,
};

use crate::error::{Error, Result};

pub(super) struct Files {
    database: File,
    /// The log and its index.
    log: [File; 2],
    length: Mutex<Length>,
}

/// Of the database. We never shorten it, and SQLite goes on from its cache when another does.
struct Length {
    longest: u64,
    /// What is written to it afterwards does not bring back what it held.
    was_emptied: bool,
}

struct File {
    path: PathBuf,
    identity: Identity,
}

type Identity = (u64, u64);

impl Files {
    /// A connection must have them open from now on, or a new file could get an old one's number.
    pub fn at(database: &Path) -> io::Result<Self> {
        // SQLite keeps the log behind any link.
        let real = database.canonicalize()?;
        let log = [File::at(suffixed(&real, "-wal"))?, File::at(suffixed(&real, "-shm"))?];
        let length = Length { longest: fs::metadata(database)?.len(), was_emptied: false };
        Ok(Self { database: File::at(database.into())?, log, length: Mutex::new(length) })
    }

    pub fn has_database(&self) -> bool {
        self.database.is_in_place()
    }

    pub fn check(&self) -> Result<()> {
        let are_in_place = self.has_database() && self.log.iter().all(File::is_in_place);
        if are_in_place { self.check_length() } else { Err(Error::Displaced) }
    }

    fn check_length(&self) -> Result<()> {
        let mut length = self.length.lock().expect("never poisoned");
        let found = fs::metadata(&self.database.path)?.len();
        length.was_emptied |= found == 0 && length.longest > 0;
        length.longest = length.longest.max(found);
        if length.was_emptied || found < length.longest { Err(Error::Shrunken) } else { Ok(()) }
    }

    /// Another program's `VACUUM` shortens it too, and leaves it whole.
    pub fn accept_length(&self, is_intact: impl FnOnce() -> Result<bool>) -> Result<()> {
        if self.length.lock().expect("never poisoned").was_emptied || !is_intact()? {
            return Err(Error::Shrunken);
        }
        self.length.lock().expect("never poisoned").longest =
            fs::metadata(&self.database.path)?.len();
        Ok(())
    }
}

impl File {
    fn at(path: PathBuf) -> io::Result<Self> {
        Ok(Self { identity: identity(&path)?, path })
    }

    fn is_in_place(&self) -> bool {
        identity(&self.path).is_ok_and(|found| found == self.identity)
    }
}

#[cfg(unix)]
fn identity(path: &Path) -> io::Result<Identity> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|file| (file.dev(), file.ino()))
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(not(unix))]
fn identity(path: &Path) -> io::Result<Identity> {
    fs::metadata(path).map(|_| (0, 0))
}

/// The file will hold keys, so only its owner may read it.
pub(super) fn create_private(file: &Path) -> io::Result<()> {
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // Never open an existing file here: closing it would drop SQLite's locks in this process.
    match options.write(true).create_new(true).open(file) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

pub(crate) fn suffixed(file: &Path, suffix: &str) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
