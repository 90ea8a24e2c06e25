//! Rewinding: the run's recent steps, and keyframes among them. Any moment since the oldest keyframe is reached by
//! restoring one and replaying from it. `timeline.rs` reaches the others.

mod keyframes;
mod rehearsal;
mod timeline;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use keyframes::{Keyframe, Keyframes};
use rehearsal::Rehearsal;
pub use timeline::Timeline;

use super::recording::{Action, Playback, Step};
use super::{Engine, HeldInput};
use crate::report::Fault;
use crate::script::InspectorEdit;

/// How much of a game's past is quick to reach.
pub const RECENT_SECONDS: f64 = 30.0;
/// A journey leaves a keyframe this many steps before its end, so that the next steps back are quick.
const LANDING_STEPS: u64 = 40;
/// A game that has become too large for keyframes drops its last ones after this many steps.
const MAX_STEPS: usize = 200_000;

/// A point between two steps.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// How many steps have been done. The game's start is the first.
    pub step: usize,
    pub ticks: u64,
    /// Nothing has happened since the last tick, or since the start.
    pub follows_tick: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    /// Just after this tick.
    Tick(u64),
    /// Just before this step.
    Step(usize),
}

impl Destination {
    pub const PRESENT: Self = Self::Step(usize::MAX);
}

impl Moment {
    fn leads_to(self, destination: Destination) -> bool {
        match destination {
            Destination::Tick(tick) => self.ticks < tick || self.ticks == tick && self.follows_tick,
            Destination::Step(step) => self.step <= step,
        }
    }

    /// In ticks or steps.
    pub fn distance_to(self, destination: Destination) -> u64 {
        match destination {
            Destination::Tick(tick) => tick.saturating_sub(self.ticks),
            Destination::Step(step) => step.saturating_sub(self.step) as u64,
        }
    }
}

/// How much of its past a run keeps.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Retention {
    #[default]
    Nothing,
    Recent,
    /// Only the keyframes that the host asks for.
    OnRequest,
}

pub struct PastStep {
    pub step: Step,
    pub dt: f64,
    /// Where the step begins in the recorder's text.
    offset: usize,
}

#[derive(Default)]
pub struct History {
    retention: Retention,
    /// From the oldest keyframe to the present.
    steps: VecDeque<PastStep>,
    present: Moment,
    keyframes: Keyframes,
    /// Takes keyframes even if the game stutters for it.
    is_eager: bool,
    rehearsal: Option<Rehearsal>,
}

impl History {
    pub fn new(retention: Retention) -> Option<Self> {
        (retention != Retention::Nothing).then(|| Self { retention, ..Self::default() })
    }

    pub fn steps_from(&self, step: usize) -> impl Iterator<Item = &PastStep> {
        self.steps.range(self.steps.len().saturating_sub(self.present.step.saturating_sub(step))..)
    }

    fn trim(&mut self, tick_rate: f64) {
        if self.retention == Retention::Recent {
            self.keyframes
                .drop_before(self.present.ticks.saturating_sub((RECENT_SECONDS * tick_rate) as u64));
            if self.steps.len() > MAX_STEPS {
                self.keyframes = Keyframes::default();
            }
        }
        let needed = self.keyframes.first().map_or(0, |first| self.present.step - first.step);
        self.steps.drain(..self.steps.len().saturating_sub(needed));
    }
}

impl Engine {
    pub fn moment(&self) -> Moment {
        self.moment
    }

    /// The latest moment that the game has got to.
    pub fn present(&self) -> Moment {
        self.history.as_ref().map_or(self.moment, |history| history.present)
    }

    /// Whether the game has been rewound, and has steps to repeat.
    pub fn is_in_past(&self) -> bool {
        self.moment.step < self.present().step || self.is_rehearsing()
    }

    /// Makes the game take keyframes even if it stutters for them.
    pub fn set_eager_history(&mut self, is_eager: bool) {
        self.history.iter_mut().for_each(|history| history.is_eager = is_eager);
    }

    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.keyframes.bytes())
    }

    /// Adds the step that has just been done.
    pub(super) fn remember(
        &mut self,
        step: Step,
        dt: f64,
        offset: usize,
        work: Duration,
    ) -> Result<(), Fault> {
        let (tick_rate, heap_bytes) = (self.settings().tick_rate, self.memory_bytes());
        let Some(history) = &mut self.history else { return Ok(()) };
        let ticks = (!matches!(step.action, Action::Merge(_))).then_some(self.moment.ticks);
        let is_due = history.retention == Retention::Recent
            && history.keyframes.is_due_after(work, ticks, heap_bytes, history.is_eager)
            && !step.has_failed;
        history.steps.push_back(PastStep { step, dt, offset });
        history.present = self.moment;
        history.trim(tick_rate);
        if is_due { self.add_keyframe(false) } else { Ok(()) }
    }

    fn take_keyframe(&self, is_pinned: bool) -> Result<Keyframe, Fault> {
        Ok(Keyframe {
            moment: self.moment,
            script: self.script.take_keyframe()?,
            files: self.script.files().latest_versions(),
            unmerged: self.unmerged.clone(),
            held: self.held.clone(),
            icon: self.icon.clone(),
            is_suspended: self.suspended,
            is_pinned,
        })
    }

    /// A pinned one is never dropped to make room.
    pub fn add_keyframe(&mut self, is_pinned: bool) -> Result<(), Fault> {
        let (started, keyframe) =
            (Instant::now(), self.history.as_ref().map(|_| self.take_keyframe(is_pinned)).transpose()?);
        if let Some((history, keyframe)) = self.history.as_mut().zip(keyframe) {
            history.keyframes.add(keyframe, started.elapsed());
        }
        Ok(())
    }

    fn restore(&mut self, keyframe: &Keyframe) -> Result<(), Fault> {
        self.script.files().return_to_versions(&keyframe.files);
        self.script.restore_keyframe(&keyframe.script)?;
        (self.moment, self.suspended, self.is_altered) = (keyframe.moment, keyframe.is_suspended, false);
        (self.unmerged, self.held, self.icon) =
            (keyframe.unmerged.clone(), keyframe.held.clone(), keyframe.icon.clone());
        self.input.clear();
        Ok(())
    }

    /// Lets the game read the disk and write its saves again, if it has come back to the present.
    pub(super) fn settle_in_time(&self) {
        self.script.set_in_past(self.is_in_past() || self.is_visitor);
        if !self.is_in_past() && !self.is_replaying() {
            self.script.files().unpin();
        }
    }

    /// Says that something which no step records, such as a test, may have changed the game since its last step.
    pub fn note_outside_change(&mut self) {
        self.is_altered = true;
    }

    /// Makes an edit in the past that is not recorded, and lasts until the game next travels. Returns lines for the
    /// console.
    pub fn try_in_inspector(&mut self, edit: &InspectorEdit) -> Result<Vec<String>, Fault> {
        if !self.is_rehearsing() && !std::mem::replace(&mut self.is_altered, true) {
            self.add_keyframe(false)?;
        }
        let lines = self.apply_inspector_edit(edit);
        self.script.take_external_values();
        lines
    }

    /// The moment from which the game would replay to get to `destination`, if it can get there.
    pub fn departure_for(&self, destination: Destination) -> Option<Moment> {
        let keyframe = self.history.as_ref().and_then(|history| history.keyframes.before(destination));
        let here = Some(self.moment)
            .filter(|here| here.leads_to(destination) && !self.is_rehearsing() && !self.is_altered);
        keyframe.map(|keyframe| keyframe.moment).into_iter().chain(here).max_by_key(|moment| moment.step)
    }

    /// Goes toward a destination for which there is a departure, until `deadline`. Returns whether the journey is over.
    pub fn travel(&mut self, destination: Destination, deadline: Option<Instant>) -> Result<bool, Fault> {
        self.end_rehearsal()?;
        let Some(departure) = self.departure_for(destination) else { return Ok(true) };
        if departure.step != self.moment.step || !self.moment.leads_to(destination) || self.is_altered {
            self.leave_present()?;
            let Some(history) = self.history.take() else { return Ok(true) };
            let restored =
                history.keyframes.before(destination).map_or(Ok(()), |keyframe| self.restore(keyframe));
            self.history = Some(history);
            self.settle_in_time();
            restored?;
        }
        self.script.set_muted(true);
        let is_over = self.replay_toward(destination, deadline);
        self.script.set_muted(false);
        self.take_toasts();
        is_over
    }

    /// Writes what the game has saved, and makes it quick to come back.
    pub(super) fn leave_present(&mut self) -> Result<(), Fault> {
        let last = self.history.as_ref().and_then(|history| history.keyframes.before(Destination::PRESENT));
        let is_slow_to_return =
            !self.is_in_past() && last.is_some_and(|last| last.moment.step < self.moment.step);
        let is_test = self.history.as_ref().is_some_and(|history| history.retention == Retention::OnRequest);
        self.hand_over_saves()?;
        if is_slow_to_return && !is_test { self.add_keyframe(false) } else { Ok(()) }
    }

    fn replay_toward(&mut self, destination: Destination, deadline: Option<Instant>) -> Result<bool, Fault> {
        let is_far = self.moment.distance_to(destination) > 2 * LANDING_STEPS;
        while self.moment.distance_to(destination) > 0
            && (self.is_in_past() || self.is_visitor && self.is_replaying())
        {
            if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
                return Ok(false);
            }
            // An error is a part of the past like any other, and the host has reported it.
            _ = self.replay_step();
            if is_far && self.moment.distance_to(destination) == LANDING_STEPS && self.moment.follows_tick {
                self.add_keyframe(false)?;
            }
        }
        Ok(true)
    }

    /// Makes this moment the present. With `keeps_input`, the input of the steps that are dropped is played again.
    pub fn drop_future(&mut self, keeps_input: bool) -> Result<(), Fault> {
        self.end_rehearsal()?;
        if !self.is_in_past() && !self.is_visitor {
            return Ok(());
        }
        self.playback = keeps_input.then(|| Playback::of_input(self.recorded_steps()));
        if let Some(history) = &mut self.history {
            let kept = history.steps.len() - (history.present.step - self.moment.step);
            if let Some((recorder, dropped)) = self.recorder.as_mut().zip(history.steps.drain(kept..).next())
            {
                recorder.truncate(dropped.offset)?;
            }
            history.present = self.moment;
            history.keyframes.drop_after(self.moment);
        }
        self.is_visitor = false;
        self.network.disconnect();
        self.script.files().forget_later_versions();
        self.script.files().unpin();
        self.settle_in_time();
        Ok(())
    }

    /// The files that are no longer as the game read them, and that it can merge.
    pub fn outdated_files(&self) -> Vec<String> {
        if self.script.is_editable() { self.script.files().outdated() } else { Vec::new() }
    }

    /// Releases what the game takes to be held and `real` does not, and connects the gamepads that it lacks.
    pub fn match_input(&mut self, real: &HeldInput) {
        self.input.extend(self.held.events_to_match(real));
    }
}
