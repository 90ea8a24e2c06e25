//! Writes a recording as the run goes.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::{Action, FORMAT_VERSION, Header, MAGIC, Recording, Step, file_lines, this_release};
use crate::files::{CHECKSUM_VERSION, Contents, FileChange, GameFiles, private};
use crate::report::Fault;
use crate::world::Surface;

/// An in-memory recording stops growing at this size. It can still be replayed up to that point.
const MAX_BYTES_IN_MEMORY: usize = 64 << 20;
/// The average time per tick that checksums may take, when recording to a file and to memory.
const CHECKSUM_BUDGETS: [Duration; 2] = [Duration::from_millis(4), Duration::from_micros(20)];
/// An in-memory recording is implicit, so beyond these limits it omits checksums rather than delay a frame.
const MAX_ENTITIES_IN_MEMORY: usize = 1000;
const MAX_COST_IN_MEMORY: Duration = Duration::from_millis(2);
const FAILED_RUNS_KEPT: usize = 5;

#[derive(Clone, PartialEq)]
pub enum RecordTo {
    /// Kept in case the run fails or is replayed after a reload.
    Memory,
    /// The same with no checksums, for a game that runs flat out: their cost is set for one in real time.
    MemoryUnchecked,
    File(PathBuf),
}

pub struct Recorder {
    target: RecordTo,
    text: String,
    /// The open file, its path, and how many bytes of `text` have been written to it.
    file: Option<(File, PathBuf, usize)>,
    game_files: Arc<GameFiles>,
    /// Where in `text` each file has its digest, and each edited one its first version.
    digests: HashMap<String, usize>,
    originals: HashMap<String, usize>,
    /// The time that checksums may still take: a token bucket, which each action refills.
    checksum_budget: Duration,
    last_checksum_cost: Duration,
}

impl Recorder {
    pub fn new(target: RecordTo, seed: u64, editable: bool, game_files: Arc<GameFiles>) -> Self {
        let header = Header { seed, release: this_release(), checksums: CHECKSUM_VERSION, editable };
        let header = json(&header);
        game_files.take_reads();
        Self {
            target,
            text: format!("{MAGIC} {FORMAT_VERSION} {header}\n"),
            file: None,
            game_files,
            digests: HashMap::new(),
            originals: HashMap::new(),
            checksum_budget: Duration::from_secs(1),
            last_checksum_cost: Duration::ZERO,
        }
    }

    pub fn open(&mut self) -> Result<(), Fault> {
        let RecordTo::File(path) = &self.target else { return Ok(()) };
        let created =
            std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| private::create_file(path));
        self.file = Some((created.map_err(|error| cannot_write(path, &error))?, path.clone(), 0));
        Ok(())
    }

    /// Writes an action before it is performed, so that one which crashes is recorded too. Returns where it begins.
    pub fn begin(&mut self, action: &Action) -> Result<usize, Fault> {
        let offset = self.text.len();
        let surface = |Surface { size, density, insets }: &Surface| {
            let insets =
                if *insets == [0; 4] { String::new() } else { format!(" {insets:?}").replace(", ", ",") };
            format!(" [{},{},{density}]{insets}", size.x, size.y)
        };
        match action {
            Action::Start(window) => {
                self.line(format_args!("start{}", window.iter().map(surface).collect::<String>()))
            }
            Action::Resize(window) => self.line(format_args!("resize{}", surface(window))),
            Action::Suspend(suspended) => {
                self.line(format_args!("{}", if *suspended { "suspend" } else { "resume" }))
            }
            Action::Quit(reason) => self.line(format_args!("quit {}", reason.name())),
            Action::Merge(paths) => self.line(format_args!("merge {}", json(paths))),
            Action::Inspect(edit) => self.line(format_args!("inspect {}", json(edit))),
            Action::UnknownEdit => self.line(format_args!("edit")),
            Action::Tick(input) => {
                input.iter().for_each(|event| self.line(format_args!("i {}", json(event))));
                self.line(format_args!("t"));
            }
        }
        self.flush().map(|()| offset)
    }

    /// Records what the last action read from outside, and whether it failed.
    pub fn end(&mut self, step: &Step, changes: &[FileChange]) {
        step.values.iter().for_each(|value| self.line(format_args!("v {}", json(value))));
        for (path, digest) in self.game_files.take_reads() {
            if !self.digests.contains_key(&path) {
                self.digests.insert(path.clone(), self.text.len());
                self.line(format_args!("file {digest:x} {}", json(&path)));
            }
        }
        for FileChange { path, before, after } in changes {
            self.carry_original(path, before);
            (before != after).then(|| self.line(format_args!("now {}", file_lines::write(path, after))));
        }
        step.has_failed.then(|| self.line(format_args!("failed")));
    }

    fn carry_original(&mut self, path: &str, contents: &Contents) {
        if !self.originals.contains_key(path) {
            self.originals.insert(path.to_owned(), self.text.len());
            self.line(format_args!("was {}", file_lines::write(path, contents)));
        }
    }

    /// Forgets the files that were read by steps which are not recorded.
    pub fn skip_reads(&self) {
        self.game_files.take_reads();
    }

    /// Drops the step that begins at `offset`, and those after it.
    pub fn truncate(&mut self, offset: usize) -> Result<(), Fault> {
        self.text.truncate(offset);
        for places in [&mut self.digests, &mut self.originals] {
            places.retain(|_, place| *place < offset);
        }
        let Some((file, path, written)) = self.file.as_mut().filter(|(.., written)| *written > offset) else {
            return Ok(());
        };
        *written = offset;
        let cut = file.set_len(offset as u64).and_then(|()| file.seek(SeekFrom::End(0)));
        cut.map(drop).map_err(|error| cannot_write(path, &error))
    }

    /// Goes on in the place of another, whose file it writes anew.
    pub fn take_over(&mut self, other: Self) -> Result<(), Fault> {
        self.target = other.target;
        drop(other.file);
        self.open().and_then(|()| self.flush())
    }

    /// Adds a checksum if the time budget allows: after every action in a small game, and less often in a large one.
    pub fn checkpoint(
        &mut self,
        entities: usize,
        hash: impl FnOnce() -> Result<u64, Fault>,
    ) -> Result<(), Fault> {
        let in_memory = match self.target {
            RecordTo::MemoryUnchecked => return Ok(()),
            RecordTo::Memory => true,
            RecordTo::File(_) => false,
        };
        let too_costly = entities > MAX_ENTITIES_IN_MEMORY || self.last_checksum_cost > MAX_COST_IN_MEMORY;
        let income = CHECKSUM_BUDGETS[usize::from(in_memory)];
        self.checksum_budget += income;
        if self.checksum_budget >= self.last_checksum_cost && !(in_memory && too_costly) {
            let started = Instant::now();
            self.line(format_args!("= {:x}", hash()? as u16));
            self.last_checksum_cost = started.elapsed();
            self.checksum_budget =
                self.checksum_budget.saturating_sub(self.last_checksum_cost).min(income * 250);
        }
        Ok(())
    }

    /// Marks the recording as complete.
    pub fn finish(&mut self) -> Result<(), Fault> {
        // A file may have been saved that the game never reloaded.
        let outdated = self.file.as_ref().map(|_| self.game_files.outdated_versions()).unwrap_or_default();
        outdated.iter().for_each(|(path, contents)| self.carry_original(path, contents));
        self.line(format_args!("end"));
        self.flush()
    }

    pub fn to_recording(&self) -> Recording {
        Recording::parse(&self.text).expect("a recorder writes what can be read")
    }

    pub fn as_file(&self) -> String {
        self.text.clone() + if self.text.len() < MAX_BYTES_IN_MEMORY { "end\n" } else { "" }
    }

    pub fn keep(&mut self, folder: Option<&Path>) -> Result<PathBuf, Fault> {
        let is_complete = self.file.is_some() || self.text.len() < MAX_BYTES_IN_MEMORY;
        let path = match &self.file {
            Some((_, path, _)) => path.clone(),
            None => {
                let folder = folder.ok_or_else(|| {
                    Fault::new(
                        "the run's recording is not kept, as this system has no home folder; use --record",
                    )
                })?;
                let path = folder.join(format!(
                    "{}.replay",
                    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
                ));
                let created = private::create_folder(folder).and_then(|()| {
                    remove_oldest(folder, FAILED_RUNS_KEPT - 1)?;
                    private::create_file(&path)
                });
                let file = created.map_err(|error| cannot_write(&path, &error))?;
                self.file.insert((file, path, 0)).1.clone()
            }
        };
        if is_complete { self.finish() } else { self.flush() }.map(|()| path)
    }

    fn line(&mut self, line: std::fmt::Arguments) {
        if matches!(self.target, RecordTo::File(_))
            || self.text.len() < MAX_BYTES_IN_MEMORY
            || self.file.is_some()
        {
            writeln!(self.text, "{line}").expect("a string takes any text");
        }
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let Some((file, path, written)) = &mut self.file else { return Ok(()) };
        let fresh = &self.text.as_bytes()[std::mem::replace(written, self.text.len())..];
        file.write_all(fresh).map_err(|error| cannot_write(path, &error))
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

/// Deletes all but the newest `spared` recordings with timestamp names. Those that the user has renamed are kept.
fn remove_oldest(folder: &Path, spared: usize) -> std::io::Result<()> {
    let with_time = |path: PathBuf| {
        let time: u128 = path.file_name()?.to_str()?.strip_suffix(".replay")?.parse().ok()?;
        Some((time, path))
    };
    let mut recordings: Vec<_> =
        folder.read_dir()?.flatten().filter_map(|entry| with_time(entry.path())).collect();
    recordings.sort();
    // Ignore errors, since another instance of the game may be deleting the same files.
    recordings.iter().rev().skip(spared).for_each(|(_, path)| _ = std::fs::remove_file(path));
    Ok(())
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Fault {
    Fault::new(format!("cannot write the recording {}: {error}", path.display()))
}
