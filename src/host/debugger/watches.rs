//! Data breakpoints. The watched fields are compared at each line and return of a script, and between the phases of a
//! tick. So a change was made by the line that was running, or if none was, by the engine in that phase.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::breakpoints::{Conditions, Trigger};
use crate::script::{Actor, Chunk, Probe, TraceEvent, Watch, WatchedChange};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestedWatch {
    data_id: String,
    #[serde(flatten)]
    conditions: Conditions,
}

#[derive(Default)]
pub struct Watches {
    /// Those that the editor has asked about. Its name for one is the index.
    known: Vec<Watch>,
    pub active: Vec<(Watch, Trigger)>,
    actor: Actor,
    /// The line that each of the scripts' frames is on, outermost first.
    running: Vec<(Arc<Chunk>, u32)>,
}

impl Watches {
    pub fn next_id(&self) -> usize {
        self.known.len()
    }

    pub fn offer(&mut self, watch: Watch) -> Value {
        let description = watch.description.clone();
        self.known.push(watch);
        json!({ "dataId": (self.known.len() - 1).to_string(), "description": description, "accessTypes": ["write"] })
    }

    pub fn set(&mut self, requested: Vec<RequestedWatch>, mut next_id: impl FnMut() -> u64) -> Vec<Value> {
        self.active.clear();
        let add = |RequestedWatch { data_id, conditions }| {
            let (id, watch) =
                (next_id(), data_id.parse().ok().and_then(|index: usize| self.known.get(index)));
            let watch = watch.cloned().ok_or("it is from another session; set it again".to_owned());
            let added =
                watch.and_then(|watch| Trigger::new(id, conditions).map(|it| self.active.push((watch, it))));
            json!({ "id": id, "verified": added.is_ok(), "message": added.err() })
        };
        requested.into_iter().map(add).collect()
    }

    /// Takes the fields' present values as the ones to compare with.
    pub fn begin(&mut self, probe: &Probe) {
        probe.set_watches(&Vec::from_iter(self.active.iter().map(|(watch, _)| watch)));
    }

    /// For a watch that begins where the game is stopped.
    pub fn note_stack(&mut self, probe: &Probe) {
        let frames = probe.frames().unwrap_or_default();
        self.running = frames.into_iter().rev().map(|frame| (frame.chunk, frame.line)).collect();
    }

    /// The watches that have changed since the last event, each with a sentence that says who changed it.
    pub fn take_changes(&mut self, event: &TraceEvent, probe: &Probe) -> Vec<(usize, String)> {
        let describe = |change: WatchedChange| {
            let (field, author) = (&self.active[change.index].0.description, self.author_of(&change));
            (
                change.index,
                format!("{field} was changed from {} to {} by {author}", change.before, change.after),
            )
        };
        let changes = probe.take_changes().into_iter().map(describe).collect();
        let callers = || (probe.stack().total_depth() as usize).saturating_sub(1);
        match event {
            TraceEvent::Line(chunk, line) => {
                self.running.truncate(callers());
                self.running.push((Arc::clone(chunk), *line));
            }
            TraceEvent::Return { is_of_script: true } => self.running.truncate(callers()),
            TraceEvent::Return { .. } | TraceEvent::Error { .. } => {}
            _ => {
                self.running.clear();
                self.actor = if let TraceEvent::Phase(actor) = event { *actor } else { Actor::Engine };
                (self.actor == Actor::Runs).then(|| probe.note_runs());
            }
        }
        changes
    }

    fn author_of(&self, change: &WatchedChange) -> String {
        if let Some((chunk, line)) = self.running.last() {
            return format!("{}:{line}", chunk.path);
        }
        match self.actor {
            Actor::Runs => return self.run_behind(change),
            Actor::Motion => "its velocity",
            Actor::Physics => "the physics",
            Actor::Cameras => "the camera's movement",
            Actor::Layout => "the layout of widgets",
            Actor::Engine => "the engine",
        }
        .to_owned()
    }

    /// Of an entity's runs, those whose description names the field, or else all that can change one.
    fn run_behind(&self, change: &WatchedChange) -> String {
        let field = self.active[change.index].0.description.split(' ').next().unwrap_or_default();
        let (kind, prefix) =
            if field == "frame" { ("an animation", "animation: ") } else { ("a modifier", "modifier: ") };
        let all = Vec::from_iter(change.runs.iter().filter_map(|run| run.strip_prefix(prefix)));
        let naming =
            Vec::from_iter(all.iter().copied().filter(|run| run.split(' ').any(|word| word == field)));
        match if naming.is_empty() { all } else { naming } {
            runs if runs.is_empty() => kind.to_owned(),
            runs => format!("{kind} ({})", runs.join("; ")),
        }
    }
}
