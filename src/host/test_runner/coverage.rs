//! `--coverage`: counts the lines that tests run, and writes them as LCOV.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::engine::Launch;
use crate::files::{Catalogue, GameFiles, lock, write_output};
use crate::host::line_map::LineMap;
use crate::report::{Fault, say};
use crate::script::{Chunks, Probe, TraceEvent, Tracer, Tracing, lines_with_code};

/// How often each line has run, by its chunk's number and its own.
type Counts = FxHashMap<(usize, u32), u64>;

#[derive(Default)]
pub struct Coverage {
    chunks: Chunks,
    counts: Mutex<Counts>,
}

/// Counts for one test. If that is run again, only its last attempt counts.
pub struct Tally {
    coverage: Arc<Coverage>,
    counts: Mutex<Counts>,
}

impl Tally {
    pub fn new(coverage: Arc<Coverage>) -> Self {
        Self { coverage, counts: Mutex::default() }
    }
}

impl Tracer for Tally {
    fn chunks(&self) -> &Chunks {
        &self.coverage.chunks
    }

    fn on_event(&self, event: TraceEvent, probe: &Probe) {
        match event {
            TraceEvent::BeginStep { step: 0, .. } => {
                lock(&self.counts).clear();
                probe.set_tracing(Tracing::Lines);
            }
            TraceEvent::Line(chunk, line) => {
                *lock(&self.counts).entry((chunk.number, line)).or_default() += 1
            }
            _ => {}
        }
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        let mut totals = lock(&self.coverage.counts);
        lock(&self.counts).drain().for_each(|(line, count)| *totals.entry(line).or_default() += count);
    }
}

struct FileCounts {
    path: String,
    file: PathBuf,
    /// For each line that has code.
    counts: BTreeMap<u32, u64>,
}

impl FileCounts {
    fn lines_run(&self) -> usize {
        self.counts.values().filter(|count| **count > 0).count()
    }
}

impl Coverage {
    /// Covers the scripts under `prefix`, even those that no test has loaded.
    pub fn report(&self, launch: &Launch, prefix: &str, output: &Path) -> Result<(), Fault> {
        let files = GameFiles::new(launch.layout.clone(), None);
        let mut paths = launch.layout.all_files().map_err(Fault::new)?;
        paths.retain(|path| {
            path.starts_with(launch.layout.scripts_prefix())
                && !path.starts_with("tests/")
                && !path.starts_with("mods/")
        });
        for found in Catalogue::find(&files, &launch.mods.search_paths)
            .mods
            .iter()
            .filter(|_| !launch.mods.are_ignored)
        {
            let scripts = format!("{}scripts", found.prefix);
            paths.extend(
                files
                    .files_under(&scripts)
                    .unwrap_or_default()
                    .iter()
                    .map(|path| format!("{scripts}/{path}")),
            );
        }
        paths.retain(|path| path.starts_with(prefix) && path.ends_with(".lua"));
        let counted = Vec::from_iter(paths.into_iter().filter_map(|path| self.count(&files, path)));

        write_output(output, &lcov(&counted))?;
        say(summary(&counted));
        Ok(())
    }

    /// A line that a test has edited does not count as the one on the disk.
    fn count(&self, files: &GameFiles, path: String) -> Option<FileCounts> {
        let (file, text) =
            (files.disk_path(&path)?, String::from_utf8_lossy(&files.read_text(&path).ok()?).into_owned());
        let Some(lines) = lines_with_code(&text) else {
            say(format!("warning: {path} does not compile, so it is not counted"));
            return None;
        };
        let mut counts =
            BTreeMap::from_iter(lines.into_iter().filter(|_| !text.trim().is_empty()).map(|line| (line, 0)));
        for chunk in self.chunks.all().iter().filter(|chunk| chunk.path == path) {
            let map = LineMap::new(&chunk.text, &text);
            for line in &chunk.lines {
                if let Some(count) = map.follow_unchanged(*line).and_then(|line| counts.get_mut(&line)) {
                    *count += lock(&self.counts).get(&(chunk.number, *line)).unwrap_or(&0);
                }
            }
        }
        Some(FileCounts { path, file, counts })
    }
}

fn lcov(counted: &[FileCounts]) -> String {
    let mut text = String::new();
    for file in counted {
        // Windows gives canonical paths a prefix that other programs do not know.
        _ = writeln!(text, "SF:{}", file.file.to_string_lossy().trim_start_matches(r"\\?\"));
        file.counts.iter().for_each(|(line, count)| _ = writeln!(text, "DA:{line},{count}"));
        _ = writeln!(text, "LF:{}\nLH:{}\nend_of_record", file.counts.len(), file.lines_run());
    }
    text
}

fn summary(counted: &[FileCounts]) -> String {
    let rows = counted.iter().map(|file| (file.path.as_str(), file.lines_run(), file.counts.len()));
    let total = rows.clone().fold(("all", 0, 0), |(name, run, all), row| (name, run + row.1, all + row.2));
    // Rounded down, so that 100% means every line.
    let describe = |(name, run, all): (&str, usize, usize)| {
        format!("\n{:>5.1}%  {:>11}  {name}", (1000 * run / all.max(1)) as f64 / 10.0, format!("{run}/{all}"))
    };
    "\nLines run".to_owned() + &String::from_iter(rows.chain([total]).map(describe))
}
