//! `t:rewind`. It restores a keyframe of the very tick, with no replay, so the objects that a test holds stay those of
//! the game. A test keeps keyframes of the ticks that its latest calls of `t:step` ended on. If it turns out to need
//! another, it is run again, and keeps that one too.

use std::collections::BTreeSet;

use crate::engine::{Destination, Engine};
use crate::report::Fault;

/// After this many calls with no rewind, they get no more keyframes, which are slower than a tick.
const CALLS_WITH_KEYFRAMES: usize = 100;

#[derive(Default)]
pub struct Rewinds {
    /// The numbers of the ticks that earlier attempts have found to need a keyframe.
    needed: BTreeSet<u64>,
    /// By tick: its number among all that have run, even those that were rewound over, and the game's step after it.
    ticks: Vec<(u64, usize)>,
    ticks_run: u64,
    calls_since_rewind: usize,
    /// The files may have been edited since the tick that the game has gone back to.
    has_rewound: bool,
}

impl Rewinds {
    pub fn for_next_attempt(&self) -> Self {
        Self { needed: self.needed.clone(), ..Self::default() }
    }

    pub fn begin(&mut self, engine: &mut Engine) -> Result<(), Fault> {
        self.ticks.push((0, engine.moment().step));
        engine.add_keyframe(true)
    }

    /// Runs a tick. `is_last` says that it ends a call of the test's.
    pub fn tick(&mut self, engine: &mut Engine, dt: f64, is_last: bool) -> Result<(), Fault> {
        if let Some(paths) =
            std::mem::take(&mut self.has_rewound).then(|| engine.outdated_files()).filter(|it| !it.is_empty())
        {
            engine.merge(&paths, || true)?;
        }
        let result = engine.tick(dt);
        (self.ticks_run, self.calls_since_rewind) =
            (self.ticks_run + 1, self.calls_since_rewind + usize::from(is_last));
        self.ticks.resize(engine.ticks() as usize + 1, (self.ticks_run, engine.moment().step));
        let is_needed = self.needed.contains(&self.ticks_run);
        if is_needed || is_last && self.calls_since_rewind <= CALLS_WITH_KEYFRAMES {
            engine.add_keyframe(is_needed)?;
        }
        result
    }

    /// Returns false if the test must be run again.
    pub fn rewind(&mut self, engine: &mut Engine, tick: u64) -> Result<bool, Fault> {
        let (number, step) = self.ticks[tick as usize];
        engine.note_outside_change();
        if engine.departure_for(Destination::Step(step)).is_none_or(|keyframe| keyframe.step != step) {
            self.needed.insert(number);
            return Ok(false);
        }
        self.ticks.truncate(tick as usize + 1);
        (self.calls_since_rewind, self.has_rewound) = (0, true);
        engine.travel(Destination::Step(step), None)?;
        engine.drop_future(false).map(|()| true)
    }
}
