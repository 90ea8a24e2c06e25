//! Breakpoints on lines. Each is kept with the text that it was set in, so it is found in any version of its file.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::journey::Position;
use super::protocol::{send_event, send_output};
use crate::host::line_map::{LineMap, read_script};
use crate::script::{Chunk, Probe, lines_with_code};

/// What a breakpoint of either kind may have.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Conditions {
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
pub struct RequestedLine {
    line: u32,
    #[serde(flatten)]
    conditions: Conditions,
}

/// Decides whether the game stops where a breakpoint is reached.
pub struct Trigger {
    pub id: u64,
    conditions: Conditions,
    /// An operator, and the count to compare with.
    wanted_hits: Option<(&'static str, usize)>,
    /// Where the condition has held, if hits are counted. Going back must not count those again.
    hits: Vec<Position>,
}

fn parse_hits(text: &str) -> Result<(&'static str, usize), String> {
    let operator =
        [">=", "<=", "==", ">", "<", "=", "%", ""].into_iter().find(|it| text.starts_with(it)).unwrap_or("");
    let count = text[operator.len()..].trim().parse().ok().filter(|count| *count > 0 || operator == ">");
    count.map(|count| (operator, count)).ok_or(format!("a hit count is like 5, >= 5 or % 5, and not {text}"))
}

impl Trigger {
    pub fn new(id: u64, mut conditions: Conditions) -> Result<Self, String> {
        for text in [&mut conditions.condition, &mut conditions.hit_condition, &mut conditions.log_message] {
            text.take_if(|text| text.trim().is_empty());
        }
        let wanted_hits =
            conditions.hit_condition.as_deref().map(|text| parse_hits(text.trim())).transpose()?;
        Ok(Self { id, conditions, wanted_hits, hits: Vec::new() })
    }

    /// Prints the log message, unless `is_quiet`. A condition that fails stops the game, so that it is noticed.
    pub fn stops(&mut self, position: Position, is_quiet: bool, probe: &Probe) -> bool {
        match self.conditions.condition.as_ref().map_or(Ok(true), |text| probe.hold(|| probe.holds(text))) {
            Ok(true) => {}
            Ok(false) => return false,
            Err(problem) => {
                (!is_quiet).then(|| {
                    send_output("console", &format!("the breakpoint's condition failed: {problem}"))
                });
                return true;
            }
        }
        if !self.is_wanted_hit(position) {
            return false;
        }
        let Some(message) = &self.conditions.log_message else { return true };
        if !is_quiet {
            send_output(
                "console",
                &probe.hold(|| probe.interpolate(message)).unwrap_or_else(|problem| problem),
            );
        }
        false
    }

    fn is_wanted_hit(&mut self, position: Position) -> bool {
        let Some((operator, count)) = self.wanted_hits else { return true };
        let number = 1 + self.hits.binary_search(&position).unwrap_or_else(|index| {
            self.hits.extend((index == self.hits.len()).then_some(position));
            index
        });
        match operator {
            ">=" => number >= count,
            "<=" => number <= count,
            ">" => number > count,
            "<" => number < count,
            "%" => number.is_multiple_of(count),
            _ => number == count,
        }
    }

    pub fn forget_hits_after(&mut self, position: Position) {
        self.hits.retain(|hit| *hit <= position);
    }
}

struct Breakpoint {
    trigger: Trigger,
    line: u32,
    /// The line that the editor was last told, or `None` if that it is gone.
    shown_line: Option<u32>,
}

struct BreakpointFile {
    /// What the lines refer to.
    text: String,
    breakpoints: Vec<Breakpoint>,
}

/// A script in a zip goes by its path in the game.
fn key_of(chunk: &Chunk) -> &Path {
    chunk.file.as_deref().unwrap_or(Path::new(&chunk.path))
}

#[derive(Default)]
pub struct Breakpoints {
    files: BTreeMap<PathBuf, BreakpointFile>,
    /// By a chunk's number: each of its lines that has a breakpoint, with that breakpoint's index in its file.
    placed: HashMap<usize, Vec<(u32, usize)>>,
    last_id: u64,
    /// 0 for an editor that counts lines from 0.
    pub first_line: u32,
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Replaces a file's breakpoints, and describes each to the editor.
    pub fn set(
        &mut self,
        file: PathBuf,
        text: Result<String, String>,
        requested: Vec<RequestedLine>,
    ) -> Vec<Value> {
        let mut old = self.files.remove(&file).map_or_else(Vec::new, |old| old.breakpoints);
        // A file that does not compile yet may soon, so its breakpoints are kept where they are.
        let lines = text.as_ref().ok().and_then(|text| lines_with_code(text));
        let (mut breakpoints, mut replies) = (Vec::new(), Vec::new());
        for RequestedLine { line, conditions } in requested {
            let (id, asked) = (self.next_id(), line.saturating_add(1 - self.first_line));
            let line = lines.as_ref().map_or(Some(asked), |lines| lines.range(asked..).next().copied());
            let line =
                text.clone().and(line.ok_or_else(|| "there is no code on this line or after it".to_owned()));
            replies.push(match line.and_then(|line| Ok((line, Trigger::new(id, conditions)?))) {
                Ok((line, mut trigger)) => {
                    // An editor sends all of a file's breakpoints when one changes, and the others keep their counts.
                    let is_same = |it: &&mut Breakpoint| {
                        it.shown_line == Some(line) && it.trigger.conditions == trigger.conditions
                    };
                    trigger.hits = old
                        .iter_mut()
                        .find(is_same)
                        .map_or_else(Vec::new, |it| std::mem::take(&mut it.trigger.hits));
                    breakpoints.push(Breakpoint { trigger, line, shown_line: Some(line) });
                    json!({ "id": id, "verified": true, "line": line + self.first_line - 1 })
                }
                Err(message) => {
                    json!({ "id": id, "verified": false, "message": message, "reason": "failed" })
                }
            });
        }
        self.files.extend(
            text.ok()
                .filter(|_| !breakpoints.is_empty())
                .map(|text| (file, BreakpointFile { text, breakpoints })),
        );
        self.placed.clear();
        replies
    }

    /// The ids of those that stop the game at a line.
    pub fn stopping_at(
        &mut self,
        chunk: &Chunk,
        line: u32,
        position: Position,
        is_quiet: bool,
        probe: &Probe,
    ) -> Vec<u64> {
        if !self.placed.contains_key(&chunk.number) {
            let placed = self.place_in(chunk).unwrap_or_default();
            self.placed.insert(chunk.number, placed);
        }
        let here = self.placed[&chunk.number].iter().filter(|(own, _)| *own == line);
        let stops = |(_, index): &(u32, usize)| {
            let trigger = &mut self.files.get_mut(key_of(chunk))?.breakpoints[*index].trigger;
            trigger.stops(position, is_quiet, probe).then_some(trigger.id)
        };
        here.filter_map(stops).collect()
    }

    /// Also tells the editor of those that an edit has moved.
    fn place_in(&mut self, chunk: &Chunk) -> Option<Vec<(u32, usize)>> {
        let path = key_of(chunk);
        let BreakpointFile { text, breakpoints } = self.files.get_mut(path)?;
        let (map, mut placed) = (LineMap::new(text, &chunk.text), Vec::new());
        let is_on_disk = chunk.file.as_deref().and_then(read_script).is_some_and(|now| now == chunk.text);
        for (index, breakpoint) in breakpoints.iter_mut().enumerate() {
            let line = map.follow(breakpoint.line).and_then(|line| chunk.lines.range(line..).next().copied());
            placed.extend(line.map(|line| (line, index)));
            if is_on_disk && std::mem::replace(&mut breakpoint.shown_line, line) != line {
                let (id, line) = (breakpoint.trigger.id, line.map(|line| line + self.first_line - 1));
                let changed = json!({ "id": id, "verified": line.is_some(), "line": line });
                send_event("breakpoint", json!({ "reason": "changed", "breakpoint": changed }));
            }
        }
        Some(placed)
    }

    pub fn triggers(&mut self) -> impl Iterator<Item = &mut Trigger> {
        self.files
            .values_mut()
            .flat_map(|file| &mut file.breakpoints)
            .map(|breakpoint| &mut breakpoint.trigger)
    }
}
