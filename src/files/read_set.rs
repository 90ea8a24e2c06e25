//! The read set: the files that a game has requested, with a hash of each, so that changes are detected by content.
//!
//! Editors save by overwriting, renaming, deleting or truncating. Comparing contents handles all of these alike, and
//! ignores swap files and saves that changed nothing. A file is not read again while its modification time and length
//! are unchanged, but a time is trusted only once it is older than the coarsest timestamp resolution.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use super::{digest_of, is_junk_file, list, lock, read_regular_file};

/// The coarsest timestamp resolution among file systems (FAT's). A file modified more recently than this may be
/// written again without its modification time changing.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct ReadSet {
    entries: Mutex<BTreeMap<String, Entry>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Entry {
    content: Content,
    /// The modification time and length when `content` was last verified. While they match, the file is not read.
    stamp: Option<(SystemTime, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Content {
    Absent,
    Empty,
    Digest(u64),
    /// A hash of the folder's entry names. A missing folder counts as empty.
    Folder(u64),
}

impl Content {
    fn of_folder(names: &BTreeSet<String>) -> Self {
        let listed: Vec<&str> = names.iter().map(String::as_str).filter(|name| !is_junk_file(name)).collect();
        Self::Folder(digest_of(listed.join("/").as_bytes()))
    }

    fn of(bytes: Option<&[u8]>) -> Self {
        match bytes {
            None => Self::Absent,
            Some([]) => Self::Empty,
            Some(bytes) => Self::Digest(digest_of(bytes)),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Change {
    pub path: String,
    content: Content,
}

impl Change {
    /// Whether this looks like a save in progress: the file was deleted or truncated.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.content, Content::Absent | Content::Empty)
    }
}

impl ReadSet {
    pub(super) fn record_file(&self, path: &str, bytes: Option<&[u8]>) {
        self.entries().insert(path.to_owned(), Entry { content: Content::of(bytes), stamp: None });
    }

    pub(super) fn record_folder(&self, path: &str, names: &BTreeSet<String>) {
        self.entries().insert(path.to_owned(), Entry { content: Content::of_folder(names), stamp: None });
    }

    pub fn paths(&self) -> Vec<String> {
        self.entries().keys().cloned().collect()
    }

    /// The files that differ from their recorded contents. Those that `suspects` selects are read whatever their stamp.
    pub fn changes(&self, root: &Path, suspects: impl Fn(&Path) -> bool) -> Vec<Change> {
        let noted = self.entries().clone();
        let mut changes = Vec::new();
        for (path, entry) in noted {
            let file = root.join(&path);
            let stamp = file.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len())));
            if stamp.is_some() && stamp == entry.stamp && !suspects(&file) {
                continue;
            }
            let content = match entry.content {
                Content::Folder(_) => Content::of_folder(&list(&file)),
                _ => Content::of(read_regular_file(&file).as_deref().ok()),
            };
            let settled =
                |(time, _): &(SystemTime, u64)| !time.elapsed().is_ok_and(|age| age < MTIME_RESOLUTION);
            if let Some(current) = self.entries().get_mut(&path).filter(|current| **current == entry) {
                current.stamp = stamp.filter(|stamp| content == entry.content && settled(stamp));
            }
            if content != entry.content {
                changes.push(Change { path, content });
            }
        }
        changes
    }

    /// Records the changed contents, so that each change is reported once.
    pub fn accept(&self, changes: &[Change]) {
        let mut entries = self.entries();
        for change in changes {
            entries.insert(change.path.clone(), Entry { content: change.content, stamp: None });
        }
    }

    fn entries(&self) -> MutexGuard<'_, BTreeMap<String, Entry>> {
        lock(&self.entries)
    }
}
