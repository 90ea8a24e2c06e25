//! A zip archive, read from memory. Nothing is ever extracted to disk.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::{MAX_FILE_BYTES, ReadError};
use crate::report::nearest;

#[derive(Clone, Copy)]
pub struct Limits {
    pub entries: usize,
    /// The total uncompressed size.
    pub bytes: u64,
}

#[derive(Clone)]
pub struct Archive {
    zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// Each file's index, by its path.
    files: Arc<BTreeMap<String, usize>>,
}

impl Archive {
    pub fn open(bytes: Vec<u8>, Limits { entries, bytes: most_bytes }: Limits) -> Result<Self, String> {
        let damaged = |error| format!("it is not a zip file, or is damaged ({error})");
        let mut zip = ZipArchive::new(Cursor::new(Arc::from(bytes))).map_err(damaged)?;
        if zip.len() > entries {
            return Err(format!("it has {} entries, and the limit is {entries}", zip.len()));
        }
        let (mut files, mut total) = (BTreeMap::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            // Some Windows tools write backslashes, and some write UTF-8 names without setting the UTF-8 flag.
            let name = str::from_utf8(entry.name_raw()).map(Into::into).or_else(|_| entry.name());
            let name = name.map_err(damaged)?.replace('\\', "/");
            let path = name.trim_start_matches("./");
            total = total.saturating_add(entry.size());
            if path.starts_with('/')
                || path.split('/').any(|part| part == ".." || part.ends_with(':'))
                || entry.is_symlink()
            {
                return Err(format!(
                    "its entry {name:?} leads outside it; zip the mod's own files, with no links"
                ));
            } else if entry.size() > MAX_FILE_BYTES || total > most_bytes {
                let (file, all) = (MAX_FILE_BYTES >> 20, most_bytes >> 20);
                return Err(format!(
                    "it unpacks past the limit of {file} MB for a file and {all} MB in all, at {name:?}"
                ));
            } else if !path.is_empty() && !path.ends_with('/') && !path.starts_with("__MACOSX/") {
                files.insert(path.to_owned(), index);
            }
        }
        Ok(Self { zip, files: Arc::new(files) })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Makes `folder` the archive's root, and hides everything outside it.
    pub fn enter(&mut self, folder: &str) {
        let inside = |(path, index): (&String, &usize)| {
            Some((path.strip_prefix(folder)?.strip_prefix('/')?.to_owned(), *index))
        };
        self.files = Arc::new(self.files.iter().filter_map(inside).collect());
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let index = self
            .files
            .get(path)
            .ok_or_else(|| ReadError::Missing { near: nearest(path, self.files.keys()) })?;
        let refuse =
            |error: &dyn std::fmt::Display| ReadError::Refused(format!("it cannot be unpacked ({error})"));
        let mut zip = self.zip.clone();
        let entry = zip.by_index(*index).map_err(|error| refuse(&error))?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        // The declared size cannot be trusted (a zip bomb), so the read is bounded by it.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| refuse(&error))?;
        if bytes.len() as u64 > size { Err(refuse(&"it is larger than the zip says")) } else { Ok(bytes) }
    }
}
