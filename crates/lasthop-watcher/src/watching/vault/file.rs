//! The file that holds the key for tokens when the config has no `token_key`. Its text can serve
//! as a `token_key`.

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use lasthop_db::DatabaseUrl;
use lasthop_serve::tokens::Token;
use tempfile::NamedTempFile;

pub const SHORTEST_KEY: usize = 32;
const NAME: &str = "lasthop-token.key";
const SPARE: &str = "lasthop-token.spare-";

/// The folders that the file may be in, the best first. There is at least one.
pub struct KeyFile(Vec<PathBuf>);

impl KeyFile {
    pub fn new(database: &DatabaseUrl, config_folder: &Path) -> Self {
        if let DatabaseUrl::Sqlite(file) = database {
            // Whoever can use the database can write to its folder.
            return Self(vec![file.parent().unwrap_or(config_folder).join(".")]);
        }
        // Under systemd, and in many containers, the config's folder is read-only.
        let systemd = env::var_os("STATE_DIRECTORY").and_then(|all| env::split_paths(&all).next());
        let own = (env::var_os("XDG_STATE_HOME").map(PathBuf::from))
            .or_else(|| Some(env::home_dir()?.join(".local/state")))
            .map(|folder| folder.join("lasthop"));
        Self([systemd, Some(config_folder.to_owned()), own].into_iter().flatten().collect())
    }

    /// Where the file is, or else where it would best be.
    pub fn path(&self) -> PathBuf {
        let found = self.0.iter().find(|folder| folder.join(NAME).symlink_metadata().is_ok());
        found.unwrap_or(&self.0[0]).join(NAME).components().collect()
    }

    pub fn exists(&self) -> bool {
        self.path().symlink_metadata().is_ok()
    }

    pub fn read(&self) -> Result<Token> {
        let path = self.path();
        let text = fs::read_to_string(&path);
        let key = Token::from(text.with_context(|| format!("cannot read {}", path.display()))?);
        ensure!(key.reveal().len() >= SHORTEST_KEY, "{} holds no key", path.display());
        Ok(key)
    }

    /// A file that exists is never replaced, since tokens may depend on it.
    pub fn read_or_create(&self) -> Result<Token> {
        let mut outcome = Ok(());
        for folder in &self.0 {
            if self.exists() {
                return self.read();
            }
            outcome = create_in(folder, NAME, &Token::generate("key"))
                .with_context(|| format!("cannot create {}", folder.join(NAME).display()));
        }
        outcome.and_then(|()| self.read())
    }

    /// A copy of the key, which outlasts the file when another is put in its place.
    pub fn keep_spare(&self, fingerprint: &str) -> Result<()> {
        let path = self.path();
        let (folder, name) = (path.parent().unwrap_or(&path), format!("{SPARE}{fingerprint}.key"));
        create_in(folder, &name, &self.read()?).with_context(|| format!("cannot create {name}"))
    }

    pub fn spares(&self) -> Vec<Token> {
        let files = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let spares = files.filter(|file| file.file_name().to_string_lossy().starts_with(SPARE));
        spares.flat_map(|file| fs::read_to_string(file.path())).map(Token::from).collect()
    }
}

/// The file appears whole, and only its owner can read it. Of two programs that start together, one makes it.
fn create_in(folder: &Path, name: &str, key: &Token) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut draft = NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", key.reveal())?;
    draft.as_file().sync_all()?;
    if let Err(refusal) = draft.persist_noclobber(folder.join(name))
        && refusal.error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(refusal.error);
    }
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, thread};

    use super::*;

    #[test]
    fn programs_that_start_together_get_the_same_key_in_the_first_folder_that_takes_it() {
        let root = tempfile::tempdir().unwrap();
        let folders = ["a file", "second", "third"].map(|name| root.path().join(name));
        fs::write(&folders[0], "").unwrap();
        let file = KeyFile(folders.to_vec());

        let keys = thread::scope(|scope| {
            let programs = [(); 8].map(|()| scope.spawn(|| file.read_or_create().unwrap().hash()));
            HashSet::from(programs.map(|program| program.join().unwrap()))
        });

        assert_eq!(keys.len(), 1);
        assert_eq!(file.path(), folders[1].join(NAME));
        assert_eq!(fs::read_dir(&folders[1]).unwrap().count(), 1);
        assert!(!folders[2].exists());
    }
}
