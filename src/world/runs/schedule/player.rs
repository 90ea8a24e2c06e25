//! Advances one run through its time in a tick, calling its callbacks on the way.

use std::cell::RefCell;

use super::phase::may_play;
use super::{CallbackTime, Queue, Run, RunBody, RunId, RunKind, TOLERANCE, Wait, is_run_over};
use crate::report::Fault;
use crate::world::entity::columns::{ColumnSlice, FieldAccess};
use crate::world::runs::modifier::{CallbackId, FastPath, Node};
use crate::world::{Field, World};

/// A run that takes more steps than this in one tick is assumed to have a mistakenly tiny duration.
const MAX_STEPS: u32 = 1_000_000;

/// The calls that runs make into Lua.
pub trait Callbacks {
    fn call(&self, run: Run, function: CallbackId, argument: Option<f64>) -> Result<(), Fault>;
    fn ease(&self, run: Run, function: CallbackId, t: f64) -> Result<f64, Fault>;
    fn read(&self, run: Run, field: CallbackId) -> Result<f64, Fault>;
    fn write(&self, run: Run, field: CallbackId, value: f64) -> Result<(), Fault>;
    /// Runs a task until it waits; `None` when it has ended.
    fn resume(&self, run: Run) -> Result<Option<Wait>, Fault>;
    /// The error for a run that took more than `limit` steps in a tick.
    fn overrun(&self, run: Run, limit: u32) -> Fault;
}

pub enum Interrupted {
    /// A callback cancelled or paused the run, or its entity.
    Stopped,
    /// It took more than `MAX_STEPS`, and has been ended.
    Overran,
    Failed(Box<Fault>),
}

impl Run {
    pub(super) fn overrun(self, callbacks: &dyn Callbacks) -> Fault {
        callbacks.overrun(self, MAX_STEPS)
    }
}

impl From<Fault> for Interrupted {
    fn from(fault: Fault) -> Self {
        Self::Failed(Box::new(fault))
    }
}

/// What a run has access to while it plays: the whole world, or only a slice of the columns.
pub(super) enum RunContext<'a, 'b> {
    Serial(WorldAccess<'a>),
    /// For a run with no callbacks, which any thread may play.
    Parallel {
        column_slice: &'a mut ColumnSlice<'b>,
        has_ended: &'a mut bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct WorldAccess<'a> {
    pub world: &'a RefCell<World>,
    pub callbacks: &'a dyn Callbacks,
    pub queue: Queue,
    pub index: usize,
}

/// Advances a run by `time`. Returns the `FastPath` with which it can continue on the fast path, if any.
pub(super) fn advance_run(
    context: RunContext,
    run: Run,
    RunBody { kind, leftover_time, has_used_time, .. }: &mut RunBody,
    fast_path: Option<FastPath>,
    time: f64,
) -> Result<Option<FastPath>, Interrupted> {
    let mut player = Player {
        context,
        run,
        time_left: *leftover_time + time,
        has_used_time: *has_used_time,
        pretends_tick_ended: false,
        steps: 0,
        times: [0.0; 2],
    };
    let outcome = match kind {
        RunKind::Modifier { root, on_finish } => player.play_modifier(root, *on_finish, fast_path),
        RunKind::Task(wait) => player.play_task(wait, fast_path),
    };
    // An interrupted run forfeits the rest of the tick, so that a paused one does not catch up later.
    (*leftover_time, *has_used_time) =
        (if outcome.is_ok() { player.time_left } else { 0.0 }, player.has_used_time);
    outcome
}

pub struct Player<'a, 'b> {
    context: RunContext<'a, 'b>,
    run: Run,
    /// Slightly negative after a step has ended early, within `TOLERANCE`.
    time_left: f64,
    has_used_time: bool,
    pretends_tick_ended: bool,
    steps: u32,
    /// The modifier's elapsed time and length at this instant.
    times: [f64; 2],
}

impl<'a> Player<'a, '_> {
    fn world_access(&self) -> WorldAccess<'a> {
        match self.context {
            RunContext::Serial(world_access) => world_access,
            RunContext::Parallel { .. } => unreachable!("a run with callbacks plays in the game"),
        }
    }

    fn play_modifier(
        &mut self,
        root: &mut Node,
        on_finish: Option<CallbackId>,
        fast_path: Option<FastPath>,
    ) -> Result<Option<FastPath>, Interrupted> {
        match fast_path {
            Some(fast_path) => root.sole_tween().expect("the fast path came from it").resume_from(&fast_path),
            None => {
                self.note_times(root);
                root.process_instant(self)?
            }
        }
        while !root.is_done() {
            let boundary = root.time_to_boundary();
            if boundary > self.time_left + TOLERANCE {
                if self.has_time() {
                    let rest = self.spend(self.time_left);
                    root.advance_by(rest, self)?;
                }
                return Ok(root
                    .sole_tween()
                    .and_then(|tween| tween.fast_path())
                    .map(|fast_path| self.carry_leftover_time(fast_path)));
            }
            let step = self.spend(boundary);
            root.advance_by(step, self)?;
            self.note_times(root);
            root.process_instant(self)?;
        }
        self.end();
        if let Some(function) = on_finish {
            self.invoke_callback(|callbacks, run| callbacks.call(run, function, None))?;
        }
        Ok(None)
    }

    fn note_times(&mut self, root: &Node) {
        if matches!(self.context, RunContext::Serial(_)) {
            self.times = root.times(None);
        }
    }

    fn play_task(
        &mut self,
        wait: &mut Wait,
        fast_path: Option<FastPath>,
    ) -> Result<Option<FastPath>, Interrupted> {
        if let Some(fast_path) = fast_path {
            *wait = Wait::Seconds(fast_path.duration - fast_path.elapsed);
        }
        loop {
            match *wait {
                Wait::Seconds(seconds) if seconds > self.time_left + TOLERANCE => {
                    self.has_used_time = true;
                    return Ok(Some(self.carry_leftover_time(FastPath::waiting(seconds))));
                }
                Wait::Seconds(seconds) => _ = self.spend(seconds),
                Wait::NextTick => _ = self.spend(self.time_left),
                Wait::Run(id) => {
                    if !self.wait_for_run(id) {
                        return Ok(None);
                    }
                }
            }
            self.count_step()?;
            let resumed = self.invoke_callback(|callbacks, run| callbacks.resume(run));
            let Ok(Some(next)) = resumed else {
                self.end();
                return resumed.map(|_| None).map_err(Interrupted::from);
            };
            *wait = next;
            self.check_still_playing()?;
            if next == Wait::NextTick {
                self.spend(self.time_left);
                return Ok(None);
            }
        }
    }

    /// Advances to the instant at which run `id` ended, or to the end of the tick. Returns whether it has ended.
    fn wait_for_run(&mut self, id: RunId) -> bool {
        let world_access = self.world_access();
        let world = &mut *world_access.world.borrow_mut();
        let (over, place) = (is_run_over(world, id), world.schedule.locate(id));
        let awaited =
            place.map(|(queue, index)| &world.schedule.queues[queue].entries[index]).filter(|_| over);
        let left_over = awaited.and_then(|entry| Some((entry.body.as_ref()?.leftover_time, entry.slot)));
        let left_over =
            left_over.map_or(0.0, |(seconds, slot)| world.time_scales.convert(seconds, slot, self.run.slot));
        self.spend((self.time_left - left_over).max(0.0));
        let may_end_yet = id > world.schedule.last_id_before_phase
            || place.is_some_and(|(queue, _)| queue == Queue::Tasks as usize);
        if !over && may_end_yet {
            world.schedule.waiters.entry(id).or_default().push(world_access.index);
        }
        over
    }

    fn spend(&mut self, seconds: f64) -> f64 {
        self.time_left -= seconds;
        self.has_used_time |= seconds > 0.0;
        seconds
    }

    fn carry_leftover_time(&mut self, mut fast_path: FastPath) -> FastPath {
        fast_path.elapsed += std::mem::take(&mut self.time_left);
        fast_path
    }

    fn end(&mut self) {
        let WorldAccess { world, queue, index, .. } = match &mut self.context {
            RunContext::Serial(world_access) => *world_access,
            // Tasks are the last queue and have not played yet, so there are no waiters to wake.
            RunContext::Parallel { has_ended, .. } => return **has_ended = true,
        };
        let World { schedule, time_scales, .. } = &mut *world.borrow_mut();
        schedule.queues[queue as usize].entries[index].ended = true;
        schedule.needs_sweep = true;
        if !schedule.waiters.is_empty() {
            let waiters = schedule.waiters.remove(&self.run.id).unwrap_or_default();
            let tasks = &schedule.queues[Queue::Tasks as usize].entries;
            let time_left =
                |index: usize| time_scales.convert(self.time_left, self.run.slot, tasks[index].slot);
            schedule
                .deferred_runs
                .extend(waiters.into_iter().map(|index| (Queue::Tasks, index, time_left(index))));
        }
    }

    fn invoke_callback<T>(
        &self,
        callback: impl FnOnce(&dyn Callbacks, Run) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let callback_time = CallbackTime {
            caller: self.run.slot,
            time_left: self.time_left,
            caller_has_used_time: self.has_used_time,
            times: self.times,
        };
        let WorldAccess { world, callbacks, .. } = self.world_access();
        world.borrow_mut().schedule.callback_time = Some(callback_time);
        let result = callback(callbacks, self.run);
        world.borrow_mut().schedule.callback_time = None;
        result
    }

    fn check_still_playing(&self) -> Result<(), Interrupted> {
        let WorldAccess { world, queue, index, .. } = self.world_access();
        if may_play(&world.borrow(), queue, index) { Ok(()) } else { Err(Interrupted::Stopped) }
    }

    pub fn has_time(&self) -> bool {
        self.time_left > TOLERANCE && !self.pretends_tick_ended
    }

    /// Runs `body` as if the tick ended at this instant.
    pub fn as_if_tick_ended<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.pretends_tick_ended = true;
        let result = body(self);
        self.pretends_tick_ended = false;
        result
    }

    pub fn count_step(&mut self) -> Result<(), Interrupted> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            self.end();
            return Err(Interrupted::Overran);
        }
        Ok(())
    }

    pub fn call(&mut self, function: Option<CallbackId>, argument: Option<f64>) -> Result<(), Interrupted> {
        let Some(function) = function else { return Ok(()) };
        self.invoke_callback(|callbacks, run| callbacks.call(run, function, argument))?;
        self.check_still_playing()
    }

    pub fn ease(&mut self, function: CallbackId, t: f64) -> Result<f64, Interrupted> {
        let progress = self.world_access().callbacks.ease(self.run, function, t)?;
        self.check_still_playing().map(|()| progress)
    }

    pub fn read(&mut self, field: CallbackId) -> Result<f64, Interrupted> {
        Ok(self.world_access().callbacks.read(self.run, field)?)
    }

    pub fn write(&mut self, field: CallbackId, value: f64) -> Result<(), Interrupted> {
        Ok(self.world_access().callbacks.write(self.run, field, value)?)
    }

    pub fn get(&self, field: Field) -> f64 {
        match &self.context {
            RunContext::Serial(world_access) => world_access.world.borrow().columns.get(self.run.slot, field),
            RunContext::Parallel { column_slice, .. } => column_slice.get(self.run.slot, field),
        }
    }

    pub fn set(&mut self, field: Field, value: f64) {
        match &mut self.context {
            RunContext::Serial(world_access) => {
                world_access.world.borrow_mut().columns.set(self.run.slot, field, value)
            }
            RunContext::Parallel { column_slice, .. } => column_slice.set(self.run.slot, field, value),
        }
    }
}
