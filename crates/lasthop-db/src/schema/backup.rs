//! Copies a SQLite database that is in use, and puts such a copy back.

use std::{
    fs::{self, File},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode};
use tempfile::TempPath;

use super::migrations::{self, Migration};
use crate::{
    engines::{DatabaseUrl, open_file, suffixed},
    error::Error,
};

/// In place of a file: stdout for a backup, and stdin for a restore.
const PIPE: &str = "-";

type Result<T> = std::result::Result<T, BackupError>;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("the database is on PostgreSQL: use pg_dump and pg_restore, as docs/backup.md shows")]
    Postgres,
    #[error("{} exists already: name a new file", .0.display())]
    Exists(PathBuf),
    #[error("stdout is a terminal: send it to a file or a pipe")]
    Terminal,
    #[error("{} is open in another program: stop the service first", .0.display())]
    InUse(PathBuf),
    #[error("part of it is still in {}: open and close it with sqlite3 first", .0.display())]
    Partial(PathBuf),
    #[error("it is not a database of {0}")]
    Foreign(&'static str),
    #[error("it is damaged, or no database at all ({0})")]
    Damaged(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Database(#[from] Error),
}

impl From<rusqlite::Error> for BackupError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Database(error.into()),
        }
    }
}

/// One program's backups. Neither way migrates, so a backup suits the release that wrote its rows.
pub struct Backups {
    pub program: &'static str,
    pub migrations: &'static [Migration],
    /// A table that only this program's database has.
    pub own_table: &'static str,
    /// Statements for the copy, which must fit every version of the schema. `$1` is the time.
    pub on_backup: &'static [&'static str],
    pub on_restore: &'static [&'static str],
}

impl Backups {
    /// It reads one snapshot, so no writer waits for it.
    pub fn take(&self, url: &DatabaseUrl, target: &Path, now: Timestamp) -> Result<()> {
        let (database, is_piped) = (file_of(url)?, target == Path::new(PIPE));
        if is_piped && io::stdout().is_terminal() {
            return Err(BackupError::Terminal);
        }
        if !is_piped && target.exists() {
            return Err(BackupError::Exists(target.into()));
        }
        fs::metadata(&database).map_err(at(&database))?;
        let copy = temporary_beside(if is_piped { &database } else { target })?;
        open_file(&database)?.execute("VACUUM INTO $1", [copy.to_string_lossy()])?;
        self.check_and_stamp(&copy, self.on_backup, now)?;

        if !is_piped {
            return put_in_place(copy, target);
        }
        let mut content = File::open(&copy).map_err(at(&copy))?;
        // Now, so that nothing is left if we are killed while the reader is slow.
        drop(copy);
        io::copy(&mut content, &mut io::stdout().lock())
            .and_then(|_| io::Write::flush(&mut io::stdout()))
            .map_err(at(Path::new("stdout")))
    }

    /// Gives the new name of the database that it replaced, if there was one.
    pub fn restore(
        &self,
        url: &DatabaseUrl,
        backup: &Path,
        now: Timestamp,
    ) -> Result<Option<PathBuf>> {
        let (database, log) = (file_of(url)?, suffixed(backup, "-wal"));
        if fs::metadata(&log).is_ok_and(|log| log.len() > 0) {
            return Err(BackupError::Partial(log));
        }
        let copy = temporary_beside(&database)?;
        let mut content: Box<dyn io::Read + Send> = match backup == Path::new(PIPE) {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(backup).map_err(at(backup))?),
        };
        File::create(&copy)
            .and_then(|mut file| io::copy(&mut content, &mut file))
            .map_err(at(&copy))?;
        self.check_and_stamp(&copy, self.on_restore, now)?;
        keep_owner(&database, &copy);

        refuse_if_open(&database)?;
        let replaced = set_aside(&database, now)?;
        put_in_place(copy, &database).map(|()| replaced)
    }

    fn check_and_stamp(
        &self,
        copy: &Path,
        statements: &[&'static str],
        now: Timestamp,
    ) -> Result<()> {
        let connection = open_file(copy)?;
        self.check(&connection)?;
        for &statement in statements {
            let mut statement = connection.prepare(statement)?;
            let time = Some(now.as_millisecond()).filter(|_| statement.parameter_count() > 0);
            statement.execute(rusqlite::params_from_iter(time))?;
        }
        Ok(connection.close().map_err(|(_, error)| error)?)
    }

    fn check(&self, copy: &Connection) -> Result<()> {
        let verdict: String = copy.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(BackupError::Damaged(verdict));
        }
        let tables = "SELECT COUNT(*) FROM sqlite_schema WHERE name IN ('migrations', $1)";
        if copy.query_row(tables, [self.own_table], |row| row.get::<_, i64>(0))? < 2 {
            return Err(BackupError::Foreign(self.program));
        }
        let checksums = "SELECT COUNT(*) FROM sqlite_schema WHERE name = 'migration_checksums'";
        let applied = match copy.query_row(checksums, [], |row| row.get::<_, bool>(0))? {
            true => migrations::APPLIED,
            false => "SELECT NULL FROM migrations",
        };
        let mut applied = copy.prepare(applied)?;
        let applied = applied.query_map([], |row| row.get(0))?;
        let applied: Vec<Option<String>> = applied.collect::<rusqlite::Result<_>>()?;
        let scripts = Vec::from_iter(self.migrations.iter().map(|migration| migration.sqlite));
        Ok(migrations::verify(&applied, &scripts)?)
    }
}

/// Behind any link, since SQLite keeps its other files there.
fn file_of(url: &DatabaseUrl) -> Result<PathBuf> {
    match url {
        DatabaseUrl::Sqlite(file) => Ok(file.canonicalize().unwrap_or_else(|_| file.clone())),
        DatabaseUrl::Postgres(_) => Err(BackupError::Postgres),
    }
}

/// In WAL mode even an idle connection holds a shared lock.
fn refuse_if_open(database: &Path) -> Result<()> {
    let lock = || -> crate::error::Result<()> {
        let connection = open_file(database)?;
        connection.busy_timeout(Duration::ZERO)?;
        Ok(connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")?)
    };
    match lock() {
        Err(Error::Busy) => Err(BackupError::InUse(database.into())),
        // A database that is missing or damaged is just what a restore is for.
        _ => Ok(()),
    }
}

/// With its other files, which SQLite would otherwise replay into the restored one.
fn set_aside(database: &Path, now: Timestamp) -> Result<Option<PathBuf>> {
    let kept = suffixed(database, &format!(".replaced-{}", now.strftime("%Y%m%dT%H%M%S%.3fZ")));
    for suffix in ["", "-wal", "-shm", "-journal"] {
        let file = suffixed(database, suffix);
        if file.exists() {
            fs::rename(&file, suffixed(&kept, suffix)).map_err(at(&file))?;
        }
    }
    Ok(kept.exists().then_some(kept))
}

/// So that the service can open what root has restored.
fn keep_owner(database: &Path, copy: &Path) {
    #[cfg(unix)]
    if let Ok(model) = fs::metadata(database).or_else(|_| fs::metadata(folder_of(database))) {
        use std::os::unix::fs::{MetadataExt, chown};
        // Only root tries, since a sandbox may kill for the call.
        if model.uid() != 0 && fs::metadata(copy).is_ok_and(|made| made.uid() == 0) {
            let _ = chown(copy, Some(model.uid()), Some(model.gid()));
        }
    }
}

/// Only its owner may read it.
fn temporary_beside(file: &Path) -> Result<TempPath> {
    let folder = folder_of(file);
    let made = tempfile::Builder::new().prefix(".unfinished-").tempfile_in(folder);
    Ok(made.map_err(at(folder))?.into_temp_path())
}

fn put_in_place(copy: TempPath, target: &Path) -> Result<()> {
    let sync = |path: &Path| File::open(path).and_then(|file| file.sync_all()).map_err(at(path));
    sync(&copy)?;
    copy.persist_noclobber(target).map_err(|failure| at(target)(failure.error))?;
    sync(folder_of(target))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> BackupError + use<> {
    let path = path.to_owned();
    move |cause| BackupError::File { path, cause }
}
