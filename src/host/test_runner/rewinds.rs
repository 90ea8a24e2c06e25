//! `t:rewind`. A test's own code can change the game between its calls of `t:step`, and no replay repeats that. So a
//! tick is reached only from a keyframe of the call that ran it. A test keeps some for its latest calls. If it turns out
//! to need another, it is run again, and keeps that one too.

use std::collections::BTreeSet;

use crate::engine::{Destination, Engine};
use crate::report::Fault;

/// After this many calls with no rewind, they get no more keyframes, which are slower than a tick.
const CALLS_WITH_KEYFRAMES: usize = 100;

/// A call of the test's that ran ticks.
struct Call {
    /// Counts the calls, including those that were rewound over.
    number: usize,
    first_step: usize,
    ticks_before: u64,
}

#[derive(Default)]
pub struct Rewinds {
    /// The numbers of the calls that an earlier attempt has found to need a keyframe.
    pub needed: BTreeSet<usize>,
    calls: Vec<Call>,
    count: usize,
    count_at_last_rewind: usize,
    /// The files may have been edited since the tick that the game has gone back to.
    has_rewound: bool,
}

impl Rewinds {
    pub fn for_next_attempt(&self) -> Self {
        Self { needed: self.needed.clone(), ..Self::default() }
    }

    pub fn before_ticks(&mut self, engine: &mut Engine) -> Result<(), Fault> {
        if let Some(paths) =
            std::mem::take(&mut self.has_rewound).then(|| engine.outdated_files()).filter(|it| !it.is_empty())
        {
            engine.merge(&paths, || true)?;
        }
        self.count += 1;
        self.calls.push(Call {
            number: self.count,
            first_step: engine.moment().step,
            ticks_before: engine.ticks(),
        });
        engine.note_outside_change();
        let is_needed = self.needed.contains(&self.count);
        let is_recent = self.count - self.count_at_last_rewind <= CALLS_WITH_KEYFRAMES;
        if is_needed || is_recent { engine.add_keyframe(is_needed) } else { Ok(()) }
    }

    /// Returns false if the test must be run again.
    pub fn rewind(&mut self, engine: &mut Engine, tick: u64) -> Result<bool, Fault> {
        let (destination, kept) =
            (Destination::Tick(tick), self.calls.partition_point(|call| call.ticks_before < tick));
        engine.note_outside_change();
        let departure = engine.departure_for(destination);
        if let Some(call) = self.calls[..kept].last()
            && departure.is_none_or(|from| {
                from.step < call.first_step || from.step == call.first_step && from.follows_tick
            })
        {
            self.needed.insert(call.number);
            return Ok(false);
        }
        self.calls.truncate(kept);
        (self.count_at_last_rewind, self.has_rewound) = (self.count, true);
        engine.travel(destination, None)?;
        engine.drop_future(false).map(|()| true)
    }
}
