//! A playing modifier: a tree of tweens, sequences, parallels and loops, advanced by the time that it is given.
//!
//! It is a discrete-event simulation. Time advances in all branches together, from one boundary (the end of any
//! tween) to the next. At each boundary `process_instant` finishes steps, starts their successors and calls callbacks. So a
//! callback sees the whole modifier as it is at that instant, and no step is skipped however long the tick. A
//! node's state changes before its callback is called, so a modifier that a callback interrupts resumes at the
//! right point.

mod decode;
mod tween;

use std::num::NonZeroU32;

pub use decode::NODE_KINDS;
pub use decode::decode;
pub use tween::{FastPath, Target, Tween};

use super::schedule::{Interrupted, Player};
use crate::files::Checksum;

/// The prelude's id for one of a modifier's functions, or for a field that only Lua can access.
pub type CallbackId = NonZeroU32;

#[derive(Clone)]
pub struct Node {
    step: Step,
    state: State,
    /// Its first step has a duration, so if no time is left in the tick, it starts in the next.
    starts_with_duration: bool,
    on_start: Option<CallbackId>,
    pub on_finish: Option<CallbackId>,
    /// The seconds of the steps before it in its sequence.
    starts_at: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    /// `on_start` has been called, but the step has not begun.
    Starting,
    Playing,
    Done,
}

#[derive(Clone)]
enum Step {
    Tween(Tween),
    Waypoint { callback: CallbackId, index: u32 },
    Sequence { steps: Box<[Node]>, current: usize },
    Parallel(Box<[Node]>),
    Loop { body: Box<Node>, count: f64, iterations: f64, on_loop: Option<CallbackId> },
}

impl Node {
    fn new(step: Step) -> Self {
        let starts_with_duration = match &step {
            Step::Tween(tween) => tween.remaining() > 0.0,
            Step::Waypoint { .. } => false,
            Step::Sequence { steps, .. } => steps.first().is_some_and(|first| first.starts_with_duration),
            Step::Parallel(steps) => !steps.is_empty() && steps.iter().all(|step| step.starts_with_duration),
            Step::Loop { body, count, .. } => *count > 0.0 && body.starts_with_duration,
        };
        Self {
            step,
            state: State::Waiting,
            starts_with_duration,
            on_start: None,
            on_finish: None,
            starts_at: 0.0,
        }
    }

    fn sequence(mut steps: Vec<Node>) -> Self {
        for index in 1..steps.len() {
            steps[index].starts_at = steps[index - 1].starts_at + steps[index - 1].duration();
        }
        Self::new(Step::Sequence { steps: steps.into(), current: 0 })
    }

    pub fn is_done(&self) -> bool {
        self.state == State::Done
    }

    pub fn takes_time(&self) -> bool {
        match &self.step {
            Step::Sequence { steps, .. } | Step::Parallel(steps) => steps.iter().any(Self::takes_time),
            Step::Loop { body, count, .. } => *count > 0.0 && body.takes_time(),
            _ => self.starts_with_duration,
        }
    }

    fn duration(&self) -> f64 {
        match &self.step {
            Step::Tween(tween) => tween.times(None)[1],
            Step::Waypoint { .. } | Step::Loop { count: 0.0, .. } => 0.0,
            Step::Sequence { steps, .. } => steps.last().map_or(0.0, |last| last.starts_at + last.duration()),
            Step::Parallel(steps) => steps.iter().map(Self::duration).fold(0.0, f64::max),
            Step::Loop { body, count, .. } => count * body.duration(),
        }
    }

    /// `fast` is the elapsed time in the run's `FastPath`, if any, as the playing tween's own is then stale.
    fn elapsed(&self, fast: Option<f64>) -> f64 {
        match &self.step {
            _ if self.is_done() => self.duration(),
            _ if self.state != State::Playing => 0.0,
            Step::Tween(tween) => tween.times(fast)[0],
            Step::Waypoint { .. } => 0.0,
            Step::Sequence { steps, current } => {
                steps.get(*current).map_or(self.duration(), |step| step.starts_at + step.elapsed(fast))
            }
            Step::Parallel(steps) => steps.iter().map(|step| step.elapsed(fast)).fold(0.0, f64::max),
            Step::Loop { body, iterations: 0.0, .. } => body.elapsed(fast),
            Step::Loop { body, iterations, .. } => iterations * body.duration() + body.elapsed(fast),
        }
    }

    /// Its elapsed time and its length. If it is an endless loop, they are those of the current round.
    pub fn times(&self, fast: Option<f64>) -> [f64; 2] {
        match &self.step {
            Step::Loop { body, count: f64::INFINITY, .. } => body.times(fast),
            _ => [self.elapsed(fast), self.duration()],
        }
    }

    fn any_tween(&mut self, visit: &mut impl FnMut(&mut Tween) -> bool) -> bool {
        match &mut self.step {
            Step::Tween(tween) => visit(tween),
            Step::Waypoint { .. } => false,
            Step::Sequence { steps, .. } | Step::Parallel(steps) => {
                steps.iter_mut().fold(false, |any, step| any | step.any_tween(visit))
            }
            Step::Loop { body, .. } => body.any_tween(visit),
        }
    }

    /// Stops every step from driving a property. Returns whether any did.
    pub fn give_up(&mut self, target: Target) -> bool {
        self.any_tween(&mut |tween| tween.give_up(target))
    }

    pub fn drives_anything(&mut self) -> bool {
        self.any_tween(&mut |tween| tween.drives_anything())
    }

    /// Processes all that is due at this instant: starts and finishes steps, and calls their callbacks.
    pub fn process_instant(&mut self, player: &mut Player) -> Result<(), Interrupted> {
        if self.state == State::Waiting {
            if self.starts_with_duration && !player.has_time() {
                return Ok(());
            }
            player.count_step()?;
            self.state = State::Starting;
            player.call(self.on_start, None)?;
        }
        if self.state == State::Starting {
            self.step.begin(player)?;
            self.state = State::Playing;
        }
        if self.state == State::Playing && self.step.process_instant(player)? {
            self.state = State::Done;
            if let Step::Waypoint { callback, index } = self.step {
                player.call(Some(callback), Some(index.into()))?;
            }
            player.call(self.on_finish, None)?;
        }
        Ok(())
    }

    /// Prefetches the nodes `depth` pointers down the paths to the current step and the next, by reading them.
    pub fn prefetch(&self, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else {
            std::hint::black_box((self.state, matches!(self.step, Step::Tween(_))));
            return;
        };
        match &self.step {
            Step::Tween(tween) => tween.prefetch(),
            Step::Sequence { steps, current } => {
                let upcoming = [steps.get(*current), steps.get(current + 1).or(steps.first())];
                upcoming.into_iter().flatten().for_each(|step| step.prefetch(depth));
            }
            Step::Parallel(steps) => steps.iter().take(4).for_each(|step| step.prefetch(depth)),
            Step::Loop { body, .. } => body.prefetch(depth),
            Step::Waypoint { .. } => {}
        }
    }

    /// The child steps that are in progress.
    fn current(&mut self) -> &mut [Node] {
        match &mut self.step {
            _ if self.state != State::Playing => &mut [],
            Step::Tween(_) | Step::Waypoint { .. } => &mut [],
            Step::Sequence { steps, current } => steps.get_mut(*current..=*current).unwrap_or_default(),
            Step::Parallel(steps) => steps,
            Step::Loop { body, .. } => std::slice::from_mut(body),
        }
    }

    /// The time until the next tween ends; infinite if none is playing.
    pub fn time_to_boundary(&mut self) -> f64 {
        match &self.step {
            Step::Tween(tween) if self.state == State::Playing => tween.remaining(),
            _ => self.current().iter_mut().map(Self::time_to_boundary).fold(f64::INFINITY, f64::min),
        }
    }

    /// Advances every playing tween by `seconds`, which must not exceed `time_to_boundary`.
    pub fn advance_by(&mut self, seconds: f64, player: &mut Player) -> Result<(), Interrupted> {
        match &mut self.step {
            Step::Tween(tween) if self.state == State::Playing => tween.advance_by(seconds, player),
            _ => self.current().iter_mut().try_for_each(|step| step.advance_by(seconds, player)),
        }
    }

    /// The playing tween, if no other step is playing or waiting to start in parallel with it.
    pub fn sole_tween(&mut self) -> Option<&mut Tween> {
        if !matches!(self.step, Step::Tween(_)) {
            let mut unfinished = self.current().iter_mut().filter(|step| !step.is_done());
            return unfinished.next().filter(|_| unfinished.next().is_none())?.sole_tween();
        }
        match &mut self.step {
            Step::Tween(tween) if self.state == State::Playing => Some(tween),
            _ => None,
        }
    }

    /// Copies the progress of the version that a reload replaces. A subtree whose structure differs restarts.
    pub fn adopt_progress(&mut self, old: &Node) {
        if matches!(old.state, State::Waiting | State::Starting) {
            self.state = old.state;
            return;
        }
        let all = |new: &mut [Node], old: &[Node]| {
            new.iter_mut().zip(old).for_each(|(new, old)| new.adopt_progress(old));
            new.len() == old.len()
        };
        let fits = match (&mut self.step, &old.step) {
            (Step::Tween(new), Step::Tween(old)) => new.adopt_progress(old),
            (Step::Waypoint { .. }, Step::Waypoint { .. }) => true,
            (Step::Sequence { steps, current }, Step::Sequence { steps: old, current: reached }) => {
                *current = *reached;
                all(steps, old)
            }
            (Step::Parallel(steps), Step::Parallel(old)) => all(steps, old),
            (Step::Loop { body, iterations, .. }, Step::Loop { body: old, iterations: played, .. }) => {
                *iterations = *played;
                body.adopt_progress(old);
                true
            }
            _ => false,
        };
        self.state = if fits || old.is_done() { old.state } else { State::Starting };
    }

    /// Describes the playing steps. `elapsed` comes from the run's `FastPath`, if any, as the tween's own time is then
    /// stale.
    pub fn describe(&self, elapsed: Option<f64>) -> String {
        match &self.step {
            Step::Tween(tween) => tween.describe(elapsed),
            Step::Waypoint { .. } => "waypoint".to_owned(),
            Step::Sequence { steps, current } => {
                let step = steps.get(*current).map(|step| step.describe(elapsed)).unwrap_or_default();
                format!("step {} of {}, {step}", current + 1, steps.len())
            }
            Step::Parallel(steps) => {
                let playing = steps.iter().filter(|step| !step.is_done()).take(4);
                Vec::from_iter(playing.map(|step| step.describe(elapsed))).join(" and ")
            }
            Step::Loop { body, iterations, .. } => {
                format!("round {}, {}", iterations + 1.0, body.describe(elapsed))
            }
        }
    }

    pub fn add_to_checksum(&self, checksum: &mut Checksum) {
        checksum.text(match self.state {
            State::Waiting => "waiting",
            State::Starting => "announced",
            State::Playing => "playing",
            State::Done => "done",
        });
        match &self.step {
            Step::Tween(tween) => tween.add_to_checksum(checksum),
            Step::Waypoint { .. } => {}
            Step::Sequence { steps, .. } | Step::Parallel(steps) => {
                steps.iter().for_each(|step| step.add_to_checksum(checksum));
            }
            Step::Loop { body, count, iterations, .. } => {
                checksum.number(*count);
                checksum.number(*iterations);
                body.add_to_checksum(checksum);
            }
        }
    }
}

impl Step {
    fn begin(&mut self, player: &mut Player) -> Result<(), Interrupted> {
        match self {
            Self::Tween(tween) => tween.begin(player)?,
            Self::Waypoint { .. } => {}
            Self::Sequence { steps, current } => {
                *current = 0;
                steps.iter_mut().for_each(|step| step.state = State::Waiting);
            }
            Self::Parallel(steps) => steps.iter_mut().for_each(|step| step.state = State::Waiting),
            Self::Loop { body, iterations, .. } => (body.state, *iterations) = (State::Waiting, 0.0),
        }
        Ok(())
    }

    /// Processes what is due at this instant, and returns whether the step has ended.
    fn process_instant(&mut self, player: &mut Player) -> Result<bool, Interrupted> {
        match self {
            Self::Tween(tween) => Ok(tween.remaining() <= 0.0),
            Self::Waypoint { .. } => Ok(true),
            Self::Sequence { steps, current } => {
                while let Some(step) = steps.get_mut(*current) {
                    step.process_instant(player)?;
                    if !step.is_done() {
                        return Ok(false);
                    }
                    *current += 1;
                }
                Ok(true)
            }
            Self::Parallel(steps) => {
                // Every branch finishes its steps before any starts a timed one, just as if the tick ended at this
                // instant.
                let mut settle_all =
                    |player: &mut Player| steps.iter_mut().try_for_each(|step| step.process_instant(player));
                if player.has_time() {
                    player.as_if_tick_ended(&mut settle_all)?;
                }
                settle_all(player)?;
                Ok(steps.iter().all(Node::is_done))
            }
            Self::Loop { body, count, iterations, on_loop } => {
                while iterations < count {
                    body.process_instant(player)?;
                    if !body.is_done() {
                        return Ok(false);
                    }
                    (body.state, *iterations) = (State::Waiting, *iterations + 1.0);
                    player.call(*on_loop, Some(*iterations))?;
                }
                Ok(true)
            }
        }
    }
}
