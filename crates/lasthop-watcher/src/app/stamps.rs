//! Tells whether files have changed, without reading them.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// A folder of profiles has a folder for each, with one for its languages.
const DEEPEST: usize = 3;

/// `None` for a file that is not there.
#[derive(Clone, Default, PartialEq)]
pub struct Stamps(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut stamps = Self::default();
        stamps.add(paths);
        stamps
    }

    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        paths.into_iter().for_each(|path| self.add_down_to(path, DEEPEST));
    }

    /// A file that is new in a folder shows in the folder's own stamp.
    pub fn now(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), stamp(path))).collect())
    }

    fn add_down_to(&mut self, path: PathBuf, depth: usize) {
        self.0.insert(path.clone(), stamp(&path));
        let entries = fs::read_dir(path).into_iter().flatten().flatten().filter(|_| depth > 0);
        for entry in entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
            self.add_down_to(entry.path(), depth - 1);
        }
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
