//! A read-only virtual file system over a game's folder or pack and its mods. Also the game's settings and saves.

mod archive;
mod checksum;
pub mod data_folder;
pub mod hosts;
mod layout;
mod listing;
mod mods;
mod mount;
mod pack;
pub mod private;
mod read_set;
mod saves;
mod setting_value;
mod settings;
mod versions;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

pub use checksum::{CHECKSUM_VERSION, Checksum, digest_of};
pub use layout::Layout;
pub use mods::Catalogue;
pub use pack::{ARCHIVE_EXTENSION, NOTICES, Packer, SITE_RECORD, is_site, replace_file};
pub use read_set::ReadSet;
pub use saves::{SaveContents, Saves};
pub use setting_value::{SettingValue, canonical_tag, is_folder_name};
#[cfg(test)]
pub use settings::CURSORS;
pub use settings::{Backend, Orientation, SETTINGS_FILE, Scaling, Settings};
pub use versions::{Contents, FileChange, FileSet};

use crate::report::{Fault, nearest};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub enum ReadError {
    /// There is no such file. `near` is a similar path to suggest.
    Missing {
        near: Option<String>,
    },
    Refused(String),
}

impl ReadError {
    /// Whether the file is missing, and there is one whose name differs only in letter case.
    pub fn differs_in_case(&self, path: &str) -> bool {
        matches!(self, Self::Missing { near: Some(near) } if near.to_lowercase() == path.to_lowercase())
    }

    pub fn explain(&self, path: &str) -> String {
        match self {
            Self::Missing { near: Some(near) } if self.differs_in_case(path) => {
                format!("there is no file {path}; letter case must match exactly (did you mean {near}?)")
            }
            Self::Missing { near: Some(near) } => format!("there is no file {path} (did you mean {near}?)"),
            Self::Missing { near: None } if path.starts_with("assets/assets") => {
                format!("there is no file {path}; paths start inside assets/, so leave that out")
            }
            Self::Missing { near: None } => format!("there is no file {path}"),
            Self::Refused(reason) => format!("cannot read {path}: {reason}"),
        }
    }
}

/// The virtual file system. Paths use `/`, are relative to the game's root, and are case-sensitive on every system.
pub struct GameFiles {
    pub layout: Layout,
    read_set: Option<Arc<ReadSet>>,
    listings: Mutex<HashMap<PathBuf, BTreeSet<String>>>,
    /// The mounted mods, keyed by the path component after `mods/`.
    mounts: Mutex<HashMap<String, mount::Mount>>,
    /// In-memory overrides from a test's edits. `None` marks a deleted file.
    edits: Mutex<HashMap<String, Option<Vec<u8>>>>,
    /// For the recorder: the files read since the last `take_reads`, with their hashes.
    reads: Mutex<Option<Vec<(String, u64)>>>,
    versions: Mutex<versions::Versions>,
}

impl GameFiles {
    /// If `read_set` is given, every file requested from disk is recorded in it for the watcher, even a missing one.
    pub fn new(layout: Layout, read_set: Option<Arc<ReadSet>>) -> Arc<Self> {
        Arc::new(Self {
            layout,
            read_set,
            listings: Mutex::default(),
            mounts: Mutex::default(),
            edits: Mutex::default(),
            reads: Mutex::default(),
            versions: Mutex::default(),
        })
    }

    /// Changes or deletes a file, in memory only.
    pub fn edit(&self, path: &str, contents: Option<Vec<u8>>) -> Result<(), ReadError> {
        validate_path(path).map(|()| _ = lock(&self.edits).insert(path.to_owned(), contents))
    }

    /// Returns the files read since the last call. Tracking starts at the first call.
    pub fn take_reads(&self) -> Vec<(String, u64)> {
        lock(&self.reads).replace(Vec::new()).unwrap_or_default()
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        validate_path(path)?;
        self.read_version(path, || self.read_source(path))
    }

    fn read_source(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        if let Some(edited) = lock(&self.edits).get(path) {
            return edited.clone().ok_or(ReadError::Missing { near: None });
        }
        match (self.mount_of(path), &self.layout.pack) {
            (Some((mount, rest)), _) => self.read_mounted(&mount, path, rest),
            (None, Some(pack)) if !(path.starts_with("mods/") && self.layout.root.join(path).exists()) => {
                pack.read(path).inspect(|bytes| self.log_for_recording(path, bytes))
            }
            (None, _) => self.track_read(
                path,
                self.locate(&self.layout.root, path).and_then(|file| read_regular_file(&file)),
            ),
        }
    }

    fn log_for_recording(&self, path: &str, bytes: &[u8]) {
        if let Some(reads) = lock(&self.reads).as_mut().filter(|_| Path::new(path).is_relative()) {
            reads.push((path.to_owned(), digest_of(bytes)));
        }
    }

    fn track_read(&self, path: &str, bytes: Result<Vec<u8>, ReadError>) -> Result<Vec<u8>, ReadError> {
        bytes.iter().for_each(|bytes| self.log_for_recording(path, bytes));
        if let Some(read_set) = &self.read_set {
            read_set.record_file(path, bytes.as_deref().ok());
        }
        bytes
    }

    /// Like `read`, but converts the text to UTF-8. Invalid text is returned unchanged, as Lua strings hold any bytes.
    pub fn read_text(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.read(path).map(|bytes| decode_text(&bytes).map_or(bytes, String::into_bytes))
    }

    /// Resolves a path through cached folder listings, because opening the file would ignore case on some systems.
    fn locate(&self, root: &Path, path: &str) -> Result<PathBuf, ReadError> {
        let mut listings = lock(&self.listings);
        let mut found = root.to_owned();
        let mut parts: Vec<&str> = path.split('/').collect();
        for index in 0..parts.len() {
            let part = parts[index];
            let names = listings.entry(found.clone()).or_default();
            if !names.contains(part) {
                *names = list(&found);
            }
            if !names.contains(part) {
                let same_stem = || names.iter().find(|name| stem(name) == stem(part)).cloned();
                let Some(near) = same_stem().or_else(|| nearest(part, names.iter())) else {
                    return Err(ReadError::Missing { near: None });
                };
                parts[index] = &near;
                return Err(ReadError::Missing { near: Some(parts.join("/")) });
            }
            found.push(part);
        }
        Ok(found)
    }
}

/// Writes a command's output, and makes its folder if need be.
pub fn write_output(path: &Path, text: &str) -> Result<(), Fault> {
    let written = fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| fs::write(path, text));
    written.map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no panic while locked")
}

/// The error for a file that is neither UTF-8 nor UTF-16 with a byte order mark.
pub struct EncodingError {
    pub line: usize,
    /// The text with U+FFFD in place of each invalid sequence.
    pub lossy: String,
}

impl EncodingError {
    pub const PROBLEM: &str = "this is not UTF-8; save the file as UTF-8";
}

/// Formats as "LINE: PROBLEM", to be appended to "PATH:".
impl std::fmt::Display for EncodingError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.line, Self::PROBLEM)
    }
}

/// Converts CR line endings to LF if the text has no LF, for parsers that do not accept a lone CR.
pub fn with_line_feeds(text: &str) -> String {
    if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") }
}

pub fn decode_text(bytes: &[u8]) -> Result<String, EncodingError> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|character| character == '\0' || (has_errors && character == char::REPLACEMENT_CHARACTER))
    {
        Some(place) => {
            Err(EncodingError { line: 1 + text[..place].matches('\n').count(), lossy: text.into_owned() })
        }
        None => Ok(text.into_owned()),
    }
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The names in a folder, sorted; none if it cannot be read.
pub fn list(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// Whether a name is a hidden file, an editor's backup or lock, or an operating system's metadata file.
fn is_junk_file(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn validate_path(path: &str) -> Result<(), ReadError> {
    let problem = if path.contains('\\') {
        "paths use / between folders on every system"
    } else if path.split('/').any(|part| matches!(part, "" | "." | "..") || part.ends_with(':')) {
        "a path must stay inside the game's folder, with no \"..\", \".\" or empty part, and no leading /"
    } else {
        return Ok(());
    };
    Err(ReadError::Refused(problem.to_owned()))
}

fn read_regular_file(file: &Path) -> Result<Vec<u8>, ReadError> {
    let explain = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => ReadError::Missing { near: None },
        _ => ReadError::Refused(error.to_string()),
    };
    let metadata = fs::metadata(file).map_err(explain)?;
    // Opening a pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(ReadError::Refused("it is not an ordinary file".to_owned()));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let (size, limit) = (metadata.len() >> 20, MAX_FILE_BYTES >> 20);
        return Err(ReadError::Refused(format!("it is {size} MB, and the limit is {limit} MB")));
    }
    fs::read(file).map_err(explain)
}
