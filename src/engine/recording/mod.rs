//! Recordings: a run's seed and all its external inputs, from which it can be replayed deterministically.
//! docs/replay.md describes the format.

mod file_lines;
mod playback;
mod recorder;

use std::path::Path;
use std::sync::Arc;

pub use playback::Playback;
pub use recorder::{RecordTo, Recorder};
use serde::{Deserialize, Serialize};

use super::QuitReason;
use crate::files::{CHECKSUM_VERSION, FileSet, GameFiles, Layout, MAX_FILE_BYTES, digest_of};
use crate::report::Fault;
use crate::script::{ExternalValue, InputEvent, InspectorEdit};
use crate::world::Surface;

const MAGIC: &str = "moonstage-recording";
const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Serialize, Deserialize)]
struct Header {
    seed: u64,
    release: String,
    /// The version of its checksums and digests.
    #[serde(default)]
    checksums: u32,
    /// Whether edits could be merged into the run.
    #[serde(default)]
    editable: bool,
}

fn this_release() -> String {
    format!("{} on {}-{}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH, std::env::consts::OS)
}

/// Something that the host made the engine do.
#[derive(Clone)]
pub enum Action {
    /// Holds the window's surface, if there was a window.
    Start(Option<Surface>),
    Tick(Vec<InputEvent>),
    Resize(Surface),
    Suspend(bool),
    Quit(QuitReason),
    /// A hot reload of these files.
    Merge(Vec<String>),
    Inspect(InspectorEdit),
    /// Version 1 says only that there was one.
    UnknownEdit,
}

impl Action {
    pub fn is_tick(&self) -> bool {
        matches!(self, Self::Tick(_))
    }

    /// Whether the game goes on if this fails.
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Merge(_) | Self::Inspect(_))
    }
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    /// The external values that scripts read during the action, such as the time or a save's contents.
    pub values: Vec<ExternalValue>,
    /// The files that had changed when the action read them again.
    pub files: FileSet,
    /// The low 16 bits of the state hash after the action.
    pub checksum: Option<u16>,
    pub has_failed: bool,
    /// It has happened before, so it must do nothing outside the game.
    pub is_replayed: bool,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self {
            action,
            values: Vec::new(),
            files: FileSet::new(),
            checksum: None,
            has_failed: false,
            is_replayed: false,
        }
    }
}

impl Step {
    /// What is left of it for a game whose files have changed. An edit in the inspector may then fail.
    fn input_only(&self) -> Option<Self> {
        let (values, has_failed) = (self.values.clone(), self.action.is_edit());
        (!matches!(self.action, Action::Merge(_))).then(|| Self {
            values,
            has_failed,
            ..self.action.clone().into()
        })
    }
}

#[derive(Clone)]
pub struct Recording {
    header: Header,
    /// The first is the `Start`.
    pub steps: Arc<Vec<Step>>,
    /// The digest and path of each file that the run read.
    files: Vec<(u64, String)>,
    /// What the files that were edited held at first.
    pub originals: FileSet,
    is_complete: bool,
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let explain = |problem: String| Fault::new(format!("cannot replay {}: {problem}", path.display()));
        let metadata = path.metadata().map_err(|error| explain(error.to_string()))?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err(explain(format!(
                "it must be an ordinary file of at most {} MB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let bytes = std::fs::read(path).map_err(|error| explain(error.to_string()))?;
        Self::parse(&String::from_utf8_lossy(&bytes)).map_err(explain)
    }

    fn parse(text: &str) -> Result<Self, String> {
        // A last line without a newline was truncated, perhaps in the middle of a number.
        let whole_lines = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
        let mut lines = (1..).zip(whole_lines.trim_start_matches('\u{feff}').lines());
        let first = lines.next().and_then(|(_, line)| line.strip_prefix(MAGIC)?.trim().split_once(' '));
        let (version, header) = first.ok_or("it is not a recording, or was cut short before its start")?;
        if !version.parse().is_ok_and(|version: u32| (1..=FORMAT_VERSION).contains(&version)) {
            return Err(format!(
                "it has format {version}, and this release reads only 1 to {FORMAT_VERSION}; use a newer one"
            ));
        }
        let header = serde_json::from_str(header).map_err(|error| format!("line 1 is damaged: {error}"))?;
        let mut recording = Self {
            header,
            steps: Arc::default(),
            files: Vec::new(),
            originals: FileSet::new(),
            is_complete: false,
        };
        let mut input = Vec::new();
        for (number, line) in lines.filter(|(_, line): &(usize, &str)| !line.trim().is_empty()) {
            recording
                .add_line(line.trim_end(), &mut input)
                .ok_or_else(|| format!("line {number} is damaged: {line:.80}"))?;
        }
        if recording.steps.is_empty() {
            return Err("it was cut short before its start".to_owned());
        }
        if recording.checksum_version_warning().is_some() {
            recording.files.clear();
            return Ok(recording.unchecked());
        }
        Ok(recording)
    }

    fn add_line(&mut self, line: &str, input: &mut Vec<InputEvent>) -> Option<()> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let steps = Arc::make_mut(&mut self.steps);
        let action = match word {
            "t" => Action::Tick(std::mem::take(input)),
            "start" if rest.is_empty() => Action::Start(None),
            "start" => Action::Start(Some(parse_surface(rest)?)),
            "merge" => Action::Merge(serde_json::from_str(rest).ok()?),
            "inspect" => Action::Inspect(serde_json::from_str(rest).ok()?),
            "edit" => Action::UnknownEdit,
            "resize" => Action::Resize(parse_surface(rest)?),
            "suspend" | "resume" => Action::Suspend(word == "suspend"),
            "quit" => Action::Quit(QuitReason::NAMED.into_iter().find(|(name, _)| *name == rest)?.1),
            _ => {
                match word {
                    "=" => steps.last_mut()?.checksum = Some(u16::from_str_radix(rest, 16).ok()?),
                    "v" => steps.last_mut()?.values.push(serde_json::from_str(rest).ok()?),
                    "i" => input.push(serde_json::from_str(rest).ok().filter(InputEvent::is_valid)?),
                    "file" => {
                        let (digest, path) = rest.split_once(' ')?;
                        self.files
                            .push((u64::from_str_radix(digest, 16).ok()?, serde_json::from_str(path).ok()?));
                    }
                    "was" => self.originals.extend([file_lines::parse(rest)?]),
                    "now" => steps.last_mut()?.files.extend([file_lines::parse(rest)?]),
                    "failed" => steps.last_mut()?.has_failed = true,
                    "end" => self.is_complete = true,
                    _ => return None,
                }
                return Some(());
            }
        };
        let is_possible = self.header.editable || !matches!(action, Action::Merge(_));
        let is_in_place = matches!(action, Action::Start(_)) == steps.is_empty();
        (is_possible && is_in_place).then(|| steps.push(action.into()))
    }

    pub fn seed(&self) -> u64 {
        self.header.seed
    }

    pub fn is_editable(&self) -> bool {
        self.header.editable
    }

    pub(super) fn unchecked(mut self) -> Self {
        Arc::make_mut(&mut self.steps).iter_mut().for_each(|step| step.checksum = None);
        self
    }

    pub(super) fn with_originals(self, originals: FileSet) -> Self {
        Self { originals, ..self }
    }

    /// Drops the checksums and the reloads, for replaying the input on the files as they are now.
    pub fn input_only(self) -> Self {
        let steps = Arc::new(self.steps.iter().filter_map(Step::input_only).collect());
        Self { steps, originals: FileSet::new(), ..self }
    }

    /// Reasons why replaying on this game may not reproduce the run.
    pub fn warnings(&self, layout: &Layout) -> Vec<String> {
        let mut warnings = Vec::new();
        // Every platform computes the same, so only the version matters.
        if self.header.release.split(' ').next() != Some(env!("CARGO_PKG_VERSION")) {
            warnings.push(format!(
                "the recording is from Moonstage {}, and this is {}, so it may play differently",
                self.header.release,
                this_release()
            ));
        }
        let files = GameFiles::new(layout.clone(), None);
        let differs = |(digest, path): &&(u64, String)| {
            let is_carried = self.originals.contains_key(path);
            !is_carried && files.recorded_bytes(path).ok().is_none_or(|bytes| digest_of(&bytes) != *digest)
        };
        let changed: Vec<&str> = self.files.iter().filter(differs).map(|(_, path)| path.as_str()).collect();
        if !changed.is_empty() {
            warnings.push(format!(
                "the recording was made with other files, so it may play differently: {}",
                changed.join(", ")
            ));
        }
        if let Some(step) = self.steps.iter().position(|step| matches!(step.action, Action::UnknownEdit)) {
            let tick = count_ticks(&self.steps[..step]);
            warnings.push(format!(
                "files were edited after tick {tick} of the recording, so it may play differently"
            ));
        }
        warnings.extend(self.checksum_version_warning());
        warnings.extend(self.shortfall());
        warnings
    }

    /// A warning, if the checksums are of another version and so cannot be compared.
    pub fn checksum_version_warning(&self) -> Option<String> {
        let version = self.header.checksums;
        (version != CHECKSUM_VERSION).then(|| {
            format!(
                "the recording's checksums were not compared, as they are of version {version} and this release \
                 makes version {CHECKSUM_VERSION}; only its input is played"
            )
        })
    }

    /// A warning, if the recording is truncated.
    pub fn shortfall(&self) -> Option<String> {
        let ticks = count_ticks(&self.steps);
        (!self.is_complete)
            .then(|| format!("the recording is truncated; playing the {ticks} ticks that it has"))
    }
}

fn count_ticks(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.action.is_tick()).count()
}

fn parse_surface(text: &str) -> Option<Surface> {
    let (text, insets) =
        text.split_once("] ").map_or((text, "[0,0,0,0]"), |(size, insets)| (&text[..=size.len()], insets));
    let insets = serde_json::from_str(insets).ok()?;
    let (width, height, density): (u16, u16, f64) = serde_json::from_str(text).ok()?;
    (width > 0 && height > 0 && (0.01..=100.0).contains(&density)).then(|| Surface {
        size: glam::UVec2::new(width.into(), height.into()),
        density,
        insets,
    })
}
