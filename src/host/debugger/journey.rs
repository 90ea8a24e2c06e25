//! Going backwards. A game cannot run in reverse, but it repeats exactly. So a journey first *surveys* a stretch before
//! its origin, and notes the last place that would do. It then replays to that place, and stops there. If the stretch
//! has none, it surveys a longer one.

use std::collections::HashMap;

use super::session::Stop;
use crate::script::Stack;

/// How many times longer each stretch is than the one before.
const GROWTH: usize = 8;

/// A point in a run. It is the same in every replay.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub step: usize,
    /// How many lines have begun in that step.
    pub line: u64,
    /// How many errors and watched changes have followed that line.
    pub event: u32,
}

impl Position {
    pub const FIRST_LINE: Self = Self { step: 0, line: 1, event: 0 };

    pub fn end_of(step: usize) -> Self {
        Self { step, line: u64::MAX, event: 0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// The last line that was in no more calls than this.
    Line { depth: u32 },
    /// The same, in the coroutine of the origin.
    LineOfCoroutine { depth: u32 },
    /// The last breakpoint, watched change or error.
    Breakpoint,
}

enum Stage {
    Survey { last: Option<(Position, Stop)>, by_thread: HashMap<usize, Position> },
    Approach(Position, Stop),
}

pub struct Journey {
    pub goal: Goal,
    origin: Position,
    /// If the origin is an error in a step whose lines were not counted: its number among that step's errors.
    origin_error: Option<u32>,
    /// The first step to replay.
    from: usize,
    /// Until the host has rewound the game, what that does is of no interest.
    awaits_rewind: bool,
    stage: Stage,
}

impl Journey {
    pub fn new(goal: Goal, origin: Position, origin_error: Option<u32>) -> Self {
        Self { goal, origin, origin_error, from: origin.step, awaits_rewind: true, stage: Self::survey() }
    }

    fn survey() -> Stage {
        Stage::Survey { last: None, by_thread: HashMap::new() }
    }

    pub fn wants_rewind(&self) -> bool {
        self.awaits_rewind
    }

    pub fn take_rewind(&mut self) -> Option<usize> {
        std::mem::take(&mut self.awaits_rewind).then_some(self.from)
    }

    pub fn covers(&self, step: usize) -> bool {
        !self.awaits_rewind && step >= self.from
    }

    pub fn is_surveying(&self) -> bool {
        matches!(self.stage, Stage::Survey { .. })
    }

    /// Called at each position that the journey covers. Returns why the game stops here, if this is the end.
    pub fn pass(
        &mut self,
        position: Position,
        error: Option<u32>,
        stack: impl FnOnce() -> Stack,
    ) -> Option<Stop> {
        let is_origin = position >= self.origin
            || position.step == self.origin.step && error.is_some() && error == self.origin_error;
        match &mut self.stage {
            Stage::Approach(end, stop) => return (position >= *end).then(|| stop.clone()),
            Stage::Survey { .. } if !is_origin => return None,
            Stage::Survey { last, by_thread } => {
                let own = by_thread.get(&stack().thread).map(|position| (*position, Stop::new("step")));
                let found = match self.goal {
                    Goal::LineOfCoroutine { .. } if own.is_some() || self.from > 0 => own,
                    _ => last.take(),
                };
                let found = found.or((self.from == 0).then(|| (Position::FIRST_LINE, Stop::new("entry"))));
                let longer = self.origin.step.saturating_sub((self.origin.step - self.from + 1) * GROWTH);
                self.from = found.as_ref().map_or(longer, |(position, _)| position.step);
                self.stage =
                    found.map_or_else(Self::survey, |(position, stop)| Stage::Approach(position, stop));
            }
        }
        self.awaits_rewind = true;
        None
    }

    /// Notes a place that would do.
    pub fn note(&mut self, position: Position, stop: Stop) {
        if let Stage::Survey { last, .. } = &mut self.stage {
            *last = Some((position, stop));
        }
    }

    pub fn note_line(&mut self, position: Position, stack: Stack) {
        match (self.goal, &mut self.stage) {
            (Goal::Line { depth }, _) if stack.total_depth() <= depth => {
                self.note(position, Stop::new("step"))
            }
            (Goal::LineOfCoroutine { depth }, Stage::Survey { by_thread, .. }) if stack.depth <= depth => {
                by_thread.insert(stack.thread, position);
                self.note(position, Stop::new("step"));
            }
            _ => {}
        }
    }
}
