//! Mounts mods in the virtual file system. Wherever a mod is stored, its paths look like `mods/NAME/scripts/main.lua`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::archive::{Archive, Limits};
use super::pack::Pack;
use super::{GameFiles, ReadError, is_junk_file, list, lock, read_regular_file};

const MAX_FILES: usize = 20_000;
const ZIP_LIMITS: Limits = Limits { entries: MAX_FILES, bytes: 512 << 20 };
/// The maximum folder depth. It also stops a traversal at a symlink cycle.
pub(super) const MAX_DEPTH: usize = 16;

#[derive(Clone)]
pub(super) struct Mount {
    pub disk: PathBuf,
    pub archive: Option<Archive>,
}

impl GameFiles {
    /// The mount that contains `path`, and the path relative to that mount.
    pub(super) fn mount_of<'a>(&self, path: &'a str) -> Option<(Mount, &'a str)> {
        let (name, rest) = path.strip_prefix("mods/")?.split_once('/')?;
        Some((lock(&self.mounts).get(name)?.clone(), rest))
    }

    /// A disk path as the read set names it: relative to the game's root if it is inside, and otherwise unchanged.
    fn watched_name(&self, disk: &Path) -> String {
        match disk.strip_prefix(&self.layout.root) {
            Ok(inside) => inside.to_string_lossy().replace('\\', "/"),
            Err(_) => disk.to_string_lossy().into_owned(),
        }
    }

    /// The read set's name for the disk file that backs a virtual path. For a zipped mod, that is the zip.
    pub fn source_of(&self, path: &str) -> String {
        match self.mount_of(path) {
            Some((Mount { disk, archive: Some(_) }, _)) => self.watched_name(&disk),
            Some((Mount { disk, archive: None }, rest)) => self.watched_name(&disk.join(rest)),
            None => path.to_owned(),
        }
    }

    /// Where a file is on the disk, unless it is in an archive.
    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        let is_in_archive =
            self.mount_of(path).map_or(self.layout.pack.is_some(), |(mount, _)| mount.archive.is_some());
        self.layout.root.join(self.source_of(path)).canonicalize().ok().filter(|_| !is_in_archive)
    }

    pub(super) fn read_mounted(&self, mount: &Mount, path: &str, rest: &str) -> Result<Vec<u8>, ReadError> {
        let read = match &mount.archive {
            Some(archive) => archive.read(rest),
            None => {
                let found = self
                    .locate(&mount.disk, rest)
                    .and_then(|file| check_inside_root(&file, &mount.disk).map(|()| file));
                self.track_read(&self.source_of(path), found.and_then(|file| read_regular_file(&file)))
            }
        };
        read.map_err(|error| match error {
            ReadError::Missing { near } => ReadError::Missing {
                near: near.map(|near| format!("{}{near}", &path[..path.len() - rest.len()])),
            },
            refused => refused,
        })
    }

    pub(super) fn open_archive(&self, disk: &Path) -> Result<Archive, String> {
        let name = self.watched_name(disk);
        let edited = lock(&self.edits).get(&name).cloned().flatten();
        let read = || match self.pack_with(disk) {
            Some(pack) => pack.read(&name),
            None => self.track_read(&name, read_regular_file(disk)),
        };
        Archive::open(edited.map_or_else(read, Ok).map_err(|error| error.explain(&name))?, ZIP_LIMITS)
    }

    /// The pack's archive, if `disk` is directly under the game's mods/ and does not exist on disk.
    fn pack_with(&self, disk: &Path) -> Option<&Archive> {
        let is_own = disk.parent() == Some(&self.layout.root.join("mods")) && !disk.exists();
        self.layout.pack.as_ref().filter(|_| is_own)?.contents.as_ref().ok()
    }

    pub(super) fn packed_folder(&self, disk: &Path) -> Option<Archive> {
        let mut archive = self.pack_with(disk)?.clone();
        archive.enter(&self.watched_name(disk));
        Some(archive)
    }

    /// Lists a disk folder, with a test's edits applied and, for mods/, the packed mods added. The disk listing goes
    /// into the read set, so that the watcher notices added and removed files.
    pub(super) fn list_folder(&self, disk: &Path) -> BTreeSet<String> {
        self.list_version(&self.watched_name(disk), || self.list_disk_folder(disk))
    }

    pub(super) fn list_disk_folder(&self, disk: &Path) -> BTreeSet<String> {
        let names = list(disk);
        self.read_set.iter().for_each(|read_set| read_set.record_folder(&self.watched_name(disk), &names));
        self.adjust_listing(disk, names)
    }

    pub(super) fn adjust_listing(&self, disk: &Path, mut names: BTreeSet<String>) -> BTreeSet<String> {
        let name = self.watched_name(disk);
        if name == "mods" {
            let packed =
                self.layout.pack.iter().flat_map(Pack::paths).filter_map(|path| path.strip_prefix("mods/"));
            let mods = packed.filter(|rest| rest.contains('/') || rest.to_lowercase().ends_with(".zip"));
            names.extend(mods.filter_map(|rest| rest.split('/').next()).map(str::to_owned));
        }
        for (path, contents) in lock(&self.edits).iter() {
            match path
                .strip_prefix(&name)
                .and_then(|rest| rest.strip_prefix(if name.is_empty() { "" } else { "/" }))
            {
                Some(rest) if contents.is_some() => {
                    _ = names.insert(rest.split('/').next().unwrap_or(rest).to_owned())
                }
                Some(rest) => _ = names.remove(rest),
                None => {}
            }
        }
        names.retain(|name| !is_junk_file(name));
        names
    }

    /// Lists a mod's folder recursively. The paths are relative to `folder`.
    pub fn files_under(&self, folder: &str) -> Result<Vec<String>, String> {
        let Some((mount, rest)) = self.mount_of(folder) else { return Ok(Vec::new()) };
        if let Some(archive) = &mount.archive {
            let start = if rest.is_empty() { String::new() } else { format!("{rest}/") };
            let inside = archive.paths().filter_map(|path| path.strip_prefix(&start));
            return Ok(inside.filter(|path| !path.split('/').any(is_junk_file)).map(str::to_owned).collect());
        }
        let (mut files, mut pending, mut visited) =
            (Vec::new(), vec![(mount.disk.join(rest), String::new())], 0);
        while let Some((disk, prefix)) = pending.pop() {
            for name in self.list_folder(&disk) {
                let (inside, path) = (disk.join(&name), format!("{prefix}{name}"));
                visited += 1;
                check_inside_root(&inside, &mount.disk)
                    .map_err(|error| error.explain(&format!("{folder}/{path}")))?;
                if visited > MAX_FILES || path.matches('/').count() > MAX_DEPTH {
                    return Err(format!(
                        "{folder} may hold {MAX_FILES} files at most, {MAX_DEPTH} folders deep"
                    ));
                }
                let is_edited_file = || self.is_file_in_memory(&self.watched_name(&inside));
                match inside.is_dir() || !(inside.exists() || is_edited_file() || inside.is_symlink()) {
                    true => pending.push((inside, path + "/")),
                    false => files.push(path),
                }
            }
        }
        files.sort();
        Ok(files)
    }
}

/// Rejects a file that resolves to outside `root`. The mod's folder itself may be a symlink.
fn check_inside_root(file: &Path, root: &Path) -> Result<(), ReadError> {
    match file.canonicalize().ok().zip(root.canonicalize().ok()) {
        Some((file, root)) if !file.starts_with(&root) => {
            Err(ReadError::Refused("it is a link to a place outside the mod".to_owned()))
        }
        _ => Ok(()),
    }
}
