//! Lists a folder for scripts, in the same way whether the game is a folder or a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::mount::MAX_DEPTH;
use super::{GameFiles, ReadError, is_junk_file, list, validate_path};
use crate::report::typo_of;

impl GameFiles {
    /// The names in one of the game's own folders, each with whether it is a folder. `path` ends in `/`, or is empty.
    ///
    /// A pack has no empty folders. So those are left out, and a missing one counts as empty unless it looks like a slip.
    pub fn entries(&self, path: &str) -> Result<BTreeMap<String, bool>, ReadError> {
        self.check_folder(path)?;
        let mut entries = self.watched_entries(path);
        let is_packed = |name: &str| !path.is_empty() || name != "tests" && self.layout.has_top_entry(name);
        entries.retain(|name, is_folder| {
            is_packed(name) && (!*is_folder || self.holds_a_file(&format!("{path}{name}/")))
        });
        self.log_for_recording(&format!("{path}."), &listing_bytes(&entries));
        Ok(entries)
    }

    /// What a recording keeps a hash of: a file's bytes, or for a path whose last part is `.`, the folder's listing.
    pub fn recorded_bytes(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match path.strip_suffix('.').filter(|folder| folder.is_empty() || folder.ends_with('/')) {
            Some(folder) => self.entries(folder).map(|entries| listing_bytes(&entries)),
            None => self.read(path),
        }
    }

    fn holds_a_file(&self, path: &str) -> bool {
        let entries = self.watched_entries(path);
        // Deeper than a pack may be, a link may be leading in a circle.
        path.matches('/').count() > MAX_DEPTH
            || entries.values().any(|is_folder| !is_folder)
            || entries.keys().any(|name| self.holds_a_file(&format!("{path}{name}/")))
    }

    /// The folders on the way are not watched, or a new screenshot would cause a reload.
    fn check_folder(&self, path: &str) -> Result<(), ReadError> {
        let Some(folder) = path.strip_suffix('/') else { return Ok(()) };
        validate_path(folder)?;
        let (parent, name) = folder.split_at(folder.rfind('/').map_or(0, |slash| slash + 1));
        self.check_folder(parent)?;
        let siblings = self.entries_by(parent, |disk| self.adjust_listing(disk, list(disk)));
        match siblings.get(name) {
            Some(true) => Ok(()),
            Some(false) => Err(ReadError::Refused("it is a file, and not a folder".to_owned())),
            None if folder == "assets/assets" => Err(ReadError::Missing { near: None }),
            None => {
                let mut folders =
                    siblings.into_iter().filter_map(|(name, is_folder)| is_folder.then_some(name));
                // Numbered folders are alike on purpose.
                let is_slip = |other: &String| {
                    other.to_lowercase() == name.to_lowercase()
                        || !name.contains(|letter: char| letter.is_ascii_digit())
                            && typo_of(name, vec![other.clone()]).is_some()
                };
                let near = folders.find(is_slip).map(|near| format!("{parent}{near}"));
                near.map_or(Ok(()), |near| Err(ReadError::Missing { near: Some(near) }))
            }
        }
    }

    fn watched_entries(&self, path: &str) -> BTreeMap<String, bool> {
        self.entries_by(path, |disk| self.list_folder(disk))
    }

    fn entries_by(
        &self,
        path: &str,
        list_disk: impl Fn(&Path) -> BTreeSet<String>,
    ) -> BTreeMap<String, bool> {
        if let Some(pack) = &self.layout.pack {
            let inside = pack.paths().filter_map(|file| file.strip_prefix(path));
            let entries =
                inside.map(|rest| rest.split_once('/').map_or((rest, false), |(name, _)| (name, true)));
            return entries
                .filter(|(name, _)| !is_junk_file(name))
                .map(|(name, is_folder)| (name.to_owned(), is_folder))
                .collect();
        }
        let disk = self.layout.root.join(path.trim_end_matches('/'));
        let is_folder = |name: &String| {
            let inside = disk.join(name);
            inside.is_dir() || !inside.exists() && !self.is_file_in_memory(&format!("{path}{name}"))
        };
        list_disk(&disk).into_iter().map(|name| (name.clone(), is_folder(&name))).collect()
    }

    /// Whether a path is one that `pack` would ship, or one of a mounted mod or of the tests. Scripts open no others.
    pub fn belongs_to_game(&self, path: &str) -> bool {
        let top = path.split('/').next().unwrap_or_default();
        !path.split('/').any(is_junk_file)
            && if top == "mods" { self.mount_of(path).is_some() } else { self.layout.has_top_entry(top) }
    }
}

fn listing_bytes(entries: &BTreeMap<String, bool>) -> Vec<u8> {
    entries.keys().flat_map(|name| name.bytes().chain([b'/'])).collect()
}
