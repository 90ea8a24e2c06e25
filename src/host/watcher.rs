//! The file watcher: reports when the contents of a file that the game has read change.
//!
//! File system events only trigger a scan; the read set decides what changed, by comparing contents. Events are
//! debounced, so that files saved together are reported together. A timer also triggers scans, to cover network drives
//! that send no events and folders that were replaced.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::files::ReadSet;

/// Events with no pause this long between them are one save, of several files or of one in several parts.
pub const DEBOUNCE: Duration = Duration::from_millis(12);
/// The upper bound on debouncing, so that a continuously written file such as a log cannot delay a scan for ever.
pub const MAX_DEBOUNCE: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(250);
/// A missing or empty file is assumed to be in the middle of a save for this long.
const UNFINISHED_GRACE: Duration = Duration::from_secs(2);

enum Signal {
    Touched(Vec<PathBuf>),
    Stop,
}

pub struct Watcher {
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

impl Watcher {
    /// A scan waits until events have paused for `debounce`.
    pub fn start(
        root: PathBuf,
        read_set: Arc<ReadSet>,
        debounce: Duration,
        report: impl Fn(Vec<String>) + Send + 'static,
    ) -> Self {
        let (signals, inbox) = channel();
        let forward = signals.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let _ = forward.send(Signal::Touched(event.map(|event| event.paths).unwrap_or_default()));
        };
        // Creation can fail, as the system limits the number of watchers. The timer then still finds every change.
        let events = RecommendedWatcher::new(
            on_event,
            notify::Config::default().with_event_kinds(EventKindMask::CORE),
        )
        .ok();
        let mut folders = Folders { events, watched: BTreeSet::new(), files: 0 };
        let watch = move || {
            let mut unfinished_since = None;
            while let Some(touched) = wait_for_saves(&inbox, debounce) {
                folders.update_watches(&root, &read_set, &touched);
                let changes = read_set.changes(&root, |file| touched.contains(file));
                let unfinished = changes.iter().any(|change| change.is_unfinished());
                unfinished_since = unfinished.then(|| unfinished_since.unwrap_or_else(Instant::now));
                if !changes.is_empty()
                    && unfinished_since.is_none_or(|since| since.elapsed() >= UNFINISHED_GRACE)
                {
                    unfinished_since = None;
                    read_set.accept(&changes);
                    report(changes.into_iter().map(|change| change.path).collect());
                }
            }
        };
        let thread =
            thread::Builder::new().name("watcher".to_owned()).spawn(watch).expect("a thread can be started");
        Self { signals, thread: Some(thread) }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Blocks until the next scan is due, and returns the paths that events named meanwhile. `None` means stop.
fn wait_for_saves(inbox: &Receiver<Signal>, debounce: Duration) -> Option<HashSet<PathBuf>> {
    let (mut touched, mut first_event) = (HashSet::new(), None::<Instant>);
    while first_event.is_none_or(|first| first.elapsed() < MAX_DEBOUNCE) {
        match inbox.recv_timeout(if first_event.is_some() { debounce } else { POLL }) {
            Ok(Signal::Touched(paths)) => {
                first_event.get_or_insert_with(Instant::now);
                touched.extend(paths);
            }
            Err(RecvTimeoutError::Timeout) => break,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
        }
    }
    Some(touched)
}

/// Watches the folders that contain the read set's files. A watch on a file would be lost when an editor replaces it,
/// and a recursive watch on the root would include build folders.
struct Folders {
    events: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    files: usize,
}

impl Folders {
    fn update_watches(&mut self, root: &Path, read_set: &ReadSet, touched: &HashSet<PathBuf>) {
        let Some(events) = &mut self.events else { return };
        let paths = read_set.paths();
        if touched.is_empty() && std::mem::replace(&mut self.files, paths.len()) == paths.len() {
            return;
        }
        // A folder that an event named may have been replaced, so its watch is renewed.
        for folder in self.watched.extract_if(.., |folder| touched.contains(folder)) {
            let _ = events.unwatch(&folder);
        }
        for file in paths.iter().map(|path| root.join(path)) {
            // Watch each ancestor up to the game's root. For a file outside the game, watch only its own folder.
            let folders = file.ancestors().skip(usize::from(!file.is_dir())).enumerate();
            for (_, folder) in folders.take_while(|(index, folder)| *index == 0 || folder.starts_with(root)) {
                if !self.watched.contains(folder) && events.watch(folder, RecursiveMode::NonRecursive).is_ok()
                {
                    self.watched.insert(folder.to_owned());
                }
            }
        }
    }
}
