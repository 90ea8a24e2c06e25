//! The versions of the files that a game has read, so that a replay can read what the run did, whatever is on the disk
//! by then. A folder's listing counts as a file, whose path ends in `/.`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{GameFiles, ReadError, lock};

/// Once this much is kept, only small files are added, which scripts are.
const MAX_KEPT_BYTES: usize = 128 << 20;
const SMALL_FILE_BYTES: usize = 256 << 10;

/// `None` for a file that is missing.
pub type Contents = Option<Arc<[u8]>>;
pub type FileSet = BTreeMap<String, Contents>;

/// A file that differed when it was read again.
pub struct FileChange {
    pub path: String,
    pub before: Contents,
    pub after: Contents,
}

#[derive(Default)]
pub(super) struct Versions {
    is_tracking: bool,
    /// A file that a reload is the first to read counts as changed, since it may well be new.
    is_reloading: bool,
    /// Each file as it was first read, and as it was last read.
    originals: FileSet,
    latest: Arc<FileSet>,
    kept_bytes: usize,
    changes: Vec<FileChange>,
    /// Read in place of the disk.
    pinned: FileSet,
}

impl Versions {
    fn note(&mut self, path: &str, bytes: Option<&[u8]>) {
        let length = bytes.map_or(0, <[u8]>::len);
        match self.latest.get(path).cloned() {
            _ if !self.is_tracking => {}
            Some(before) if before.as_deref() == bytes => {}
            None if length > SMALL_FILE_BYTES && self.kept_bytes + length > MAX_KEPT_BYTES => {}
            before => {
                let after: Contents = bytes.map(Arc::from);
                Arc::make_mut(&mut self.latest).insert(path.to_owned(), after.clone());
                self.originals.entry(path.to_owned()).or_insert_with(|| {
                    self.kept_bytes += length;
                    after.clone()
                });
                let before = before.or_else(|| self.is_reloading.then(|| after.clone()));
                self.changes.extend(before.map(|before| FileChange { path: path.to_owned(), before, after }));
            }
        }
    }
}

fn listing_bytes(names: &BTreeSet<String>) -> Vec<u8> {
    Vec::from_iter(names.iter().map(String::as_str)).join("/").into_bytes()
}

impl GameFiles {
    /// From now on, keeps what is read.
    pub fn track_versions(&self) {
        lock(&self.versions).is_tracking = true;
    }

    pub(super) fn read_version(
        &self,
        path: &str,
        read: impl FnOnce() -> Result<Vec<u8>, ReadError>,
    ) -> Result<Vec<u8>, ReadError> {
        let pinned = lock(&self.versions).pinned.get(path).cloned();
        let bytes = pinned.map_or_else(read, |contents| {
            contents.iter().for_each(|bytes| self.log_for_recording(path, bytes));
            contents.map(|bytes| bytes.to_vec()).ok_or(ReadError::Missing { near: None })
        });
        if !matches!(bytes, Err(ReadError::Refused(_))) {
            lock(&self.versions).note(path, bytes.as_deref().ok());
        }
        bytes
    }

    pub(super) fn list_version(
        &self,
        name: &str,
        list: impl FnOnce() -> BTreeSet<String>,
    ) -> BTreeSet<String> {
        let path = format!("{name}/.");
        let pinned = lock(&self.versions).pinned.get(&path).cloned().flatten();
        let names = pinned.map_or_else(list, |bytes| {
            String::from_utf8_lossy(&bytes)
                .split('/')
                .filter(|name| is_plain_name(name))
                .map(Into::into)
                .collect()
        });
        lock(&self.versions).note(&path, Some(&listing_bytes(&names)));
        names
    }

    /// Whether a path that is not on the disk is a file all the same.
    pub(super) fn is_file_in_memory(&self, path: &str) -> bool {
        lock(&self.edits).contains_key(path) || lock(&self.versions).pinned.contains_key(path)
    }

    /// Reads again those of `paths` that have been read, so that their changes are known before anything uses them.
    /// The reload lasts until `take_changes`.
    pub fn begin_reload(&self, paths: &[String]) {
        lock(&self.versions).is_reloading = true;
        let latest = self.latest_versions();
        for path in paths {
            latest.contains_key(path).then(|| self.read(path));
            latest.contains_key(&format!("{path}/.")).then(|| self.list_folder(&self.layout.root.join(path)));
        }
    }

    pub fn take_changes(&self) -> Vec<FileChange> {
        let versions = &mut *lock(&self.versions);
        versions.is_reloading = false;
        std::mem::take(&mut versions.changes)
    }

    pub fn original_versions(&self) -> FileSet {
        lock(&self.versions).originals.clone()
    }

    pub fn set_original_versions(&self, originals: FileSet) {
        lock(&self.versions).originals = originals;
    }

    pub fn latest_versions(&self) -> Arc<FileSet> {
        Arc::clone(&lock(&self.versions).latest)
    }

    pub fn pin(&self, files: &FileSet) {
        if !files.is_empty() {
            lock(&self.versions).pinned.extend(files.clone());
        }
    }

    /// Pins every file as it was when `latest_versions` returned `then`.
    pub fn return_to_versions(&self, then: &Arc<FileSet>) {
        let versions = &mut *lock(&self.versions);
        versions.pinned.extend(versions.originals.clone().into_iter().chain(FileSet::clone(then)));
        versions.latest = Arc::clone(then);
    }

    pub fn unpin(&self) {
        lock(&self.versions).pinned.clear();
    }

    /// Forgets the files that were first read after the moment to which the game has returned.
    pub fn forget_later_versions(&self) {
        let Versions { originals, latest, .. } = &mut *lock(&self.versions);
        originals.retain(|path, _| latest.contains_key(path));
    }

    /// The files and listings that are no longer as they were last read, with what they held then.
    pub fn outdated_versions(&self) -> FileSet {
        let is_outdated = |(path, then): &(String, Contents)| {
            let now = match path.strip_suffix("/.") {
                Some(name) => Some(listing_bytes(&self.list_disk_folder(&self.layout.root.join(name)))),
                None => self.read_source(path).ok(),
            };
            now.as_deref() != then.as_deref()
        };
        FileSet::clone(&self.latest_versions()).into_iter().filter(is_outdated).collect()
    }

    /// The same, by the names that the watcher gives them.
    pub fn outdated(&self) -> Vec<String> {
        let name =
            |path: String| path.strip_suffix("/.").map_or_else(|| self.source_of(&path), str::to_owned);
        self.outdated_versions().into_keys().map(name).collect()
    }
}

/// A recording is untrusted, and its names are joined to real folders.
fn is_plain_name(name: &str) -> bool {
    super::validate_path(name).is_ok()
}
