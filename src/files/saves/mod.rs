//! A write-behind cache of save files. Their contents are opaque here: the prelude encodes them.
//!
//! A write updates memory and returns. A writer thread, which exists only while files are pending, stores the newest
//! contents of each. A failed write is reported once, and is retried by `flush`.

mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::{list, lock};
use crate::system;

#[derive(Clone, Default)]
pub struct Saves(Arc<(Mutex<State>, Condvar)>);

/// The latest contents of each file. `None` marks a deleted file.
pub type SaveContents = BTreeMap<PathBuf, Option<Arc<str>>>;

#[derive(Default)]
struct State {
    newest: SaveContents,
    unwritten: BTreeSet<PathBuf>,
    /// The files whose last write failed, with the error message.
    failed: BTreeMap<PathBuf, String>,
    unreported: Vec<String>,
    has_writer: bool,
    is_scratch: bool,
}

impl Saves {
    /// A copy that reads the same, and whose writes reach neither the disk nor this store.
    pub fn scratch_copy(&self) -> Self {
        let state = State { newest: self.contents(), is_scratch: true, ..State::default() };
        Self(Arc::new((Mutex::new(state), Condvar::new())))
    }

    pub fn contents(&self) -> SaveContents {
        lock(&self.0.0).newest.clone()
    }

    /// Only for a store that never writes to the disk.
    pub fn set_contents(&self, contents: &SaveContents) {
        lock(&self.0.0).newest.clone_from(contents);
    }

    /// Returns the body and an optional warning. The disk is read only if `on_disk` is set and the cache has no entry.
    pub fn read(&self, path: &Path, on_disk: bool) -> Result<(String, Option<String>), String> {
        let newest = lock(&self.0.0).newest.get(path).cloned();
        match newest {
            None if on_disk => format::read(path),
            newest => Ok((newest.flatten().as_deref().unwrap_or_default().to_owned(), None)),
        }
    }

    /// Queues a write, or a deletion if `body` is `None`. Pending writes to one file are coalesced into the last.
    pub fn write(&self, path: PathBuf, body: Option<String>, on_disk: bool) {
        let mut state = lock(&self.0.0);
        state.newest.insert(path.clone(), body.map(Into::into));
        if on_disk && !state.is_scratch {
            state.unwritten.insert(path);
            self.wake_writer(state);
        }
    }

    /// The names of the saves in a folder, without ".save".
    pub fn list(&self, folder: &Path, on_disk: bool) -> BTreeSet<String> {
        let stem =
            |name: &str| name.strip_suffix(".bak").unwrap_or(name).strip_suffix(".save").map(str::to_owned);
        let mut names: BTreeSet<String> =
            list(folder).iter().filter(|_| on_disk).filter_map(|name| stem(name)).collect();
        for (path, body) in lock(&self.0.0).newest.iter().filter(|(path, _)| path.parent() == Some(folder)) {
            let name = stem(&path.file_name().unwrap_or_default().to_string_lossy()).unwrap_or_default();
            _ = if body.is_some() { names.insert(name) } else { names.remove(&name) };
        }
        names
    }

    /// Retries failed writes, and blocks until no write is pending.
    pub fn flush(&self) -> Result<(), String> {
        let mut state = lock(&self.0.0);
        // An unreported failure is returned rather than retried, so that the result is the same whether the write
        // failed just before this call or during it.
        if state.unreported.is_empty() {
            let again = std::mem::take(&mut state.failed).into_keys();
            state.unwritten.extend(again);
        }
        self.wake_writer(state);
        let waited = self.0.1.wait_while(lock(&self.0.0), |state| state.has_writer);
        state = waited.expect("no panic while locked");
        state.unreported.clear();
        state.failed.values().next().cloned().map_or(Ok(()), Err)
    }

    /// Returns the errors of writes that have failed since the last call.
    pub fn take_failures(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0.0).unreported)
    }

    fn wake_writer(&self, mut state: MutexGuard<State>) {
        if !state.unwritten.is_empty() && !std::mem::replace(&mut state.has_writer, true) {
            drop(state);
            let saves = self.clone();
            system::spawn("saves", move || saves.write_all());
        }
    }

    fn write_all(&self) {
        let mut state = lock(&self.0.0);
        while !state.unwritten.is_empty() {
            for path in std::mem::take(&mut state.unwritten) {
                let body = state.newest[&path].clone();
                drop(state);
                let written = body.map_or_else(|| format::delete(&path), |body| format::write(&path, &body));
                system::keep_files(path.parent().unwrap_or(&path));
                state = lock(&self.0.0);
                let earlier = state.failed.remove(&path);
                if let Err(error) = written {
                    let problem =
                        format!("cannot write the save {}: {error}; the old one stays", path.display());
                    state.unreported.extend(earlier.is_none().then(|| problem.clone()));
                    state.failed.insert(path, problem);
                }
            }
        }
        state.has_writer = false;
        self.0.1.notify_all();
    }
}
