//! Advances one run through its time in a tick, calling its callbacks on the way.

use std::cell::RefCell;

use super::{Instant, Job, Queue, Run, RunId, TOLERANCE, Wait, Work};
use crate::report::Fault;
use crate::world::entity::columns::{ColumnSlice, FieldAccess};
use crate::world::runs::modifier::{CallbackId, Glide, Node};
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
pub(super) enum Venue<'a, 'b> {
    Game(Seat<'a>),
    /// For a run with no callbacks, which any thread may play.
    Apart {
        share: &'a mut ColumnSlice<'b>,
        has_ended: &'a mut bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    pub world: &'a RefCell<World>,
    pub callbacks: &'a dyn Callbacks,
    pub queue: Queue,
    pub index: usize,
}

/// Advances a run by `time`. Returns the `Glide` with which it can continue on the fast path, if any.
pub(super) fn take_turn(
    venue: Venue,
    run: Run,
    Work { job, spare, has_aged }: &mut Work,
    glide: Option<Glide>,
    time: f64,
) -> Result<Option<Glide>, Interrupted> {
    let mut player =
        Player { venue, run, time_left: *spare + time, has_aged: *has_aged, withholds_time: false, steps: 0 };
    let outcome = match job {
        Job::Modifier { root, on_finish } => player.play_modifier(root, *on_finish, glide),
        Job::Task(wait) => player.play_task(wait, glide),
    };
    // An interrupted run forfeits the rest of the tick, so that a paused one does not catch up later.
    (*spare, *has_aged) = (if outcome.is_ok() { player.time_left } else { 0.0 }, player.has_aged);
    outcome
}

pub struct Player<'a, 'b> {
    venue: Venue<'a, 'b>,
    run: Run,
    /// Slightly negative after a step has ended early, within `TOLERANCE`.
    time_left: f64,
    has_aged: bool,
    withholds_time: bool,
    steps: u32,
}

impl<'a> Player<'a, '_> {
    fn seat(&self) -> Seat<'a> {
        match self.venue {
            Venue::Game(seat) => seat,
            Venue::Apart { .. } => unreachable!("a run with callbacks plays in the game"),
        }
    }

    fn play_modifier(
        &mut self,
        root: &mut Node,
        on_finish: Option<CallbackId>,
        glide: Option<Glide>,
    ) -> Result<Option<Glide>, Interrupted> {
        match glide {
            Some(glide) => root.only_tween().expect("the glide came from it").resume_from(&glide),
            None => root.settle(self)?,
        }
        while !root.is_done() {
            let boundary = root.until_boundary();
            if boundary > self.time_left + TOLERANCE {
                if self.has_time() {
                    let rest = self.spend(self.time_left);
                    root.elapse(rest, self)?;
                }
                return Ok(root
                    .only_tween()
                    .and_then(|tween| tween.glide())
                    .map(|glide| self.with_spare_time(glide)));
            }
            let step = self.spend(boundary);
            root.elapse(step, self)?;
            root.settle(self)?;
        }
        self.end();
        if let Some(function) = on_finish {
            self.at_this_instant(|callbacks, run| callbacks.call(run, function, None))?;
        }
        Ok(None)
    }

    fn play_task(&mut self, wait: &mut Wait, glide: Option<Glide>) -> Result<Option<Glide>, Interrupted> {
        if let Some(glide) = glide {
            *wait = Wait::Seconds(glide.duration - glide.elapsed);
        }
        loop {
            match *wait {
                Wait::Seconds(seconds) if seconds > self.time_left + TOLERANCE => {
                    self.has_aged = true;
                    return Ok(Some(self.with_spare_time(Glide::waiting(seconds))));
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
            let resumed = self.at_this_instant(|callbacks, run| callbacks.resume(run));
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
        let seat = self.seat();
        let world = &mut *seat.world.borrow_mut();
        let (over, place) = (world.is_run_over(id), world.schedule.locate(id));
        let awaited =
            place.and_then(|(queue, index)| world.schedule.lines[queue].entries[index].work.as_ref());
        let left_over = awaited.filter(|_| over).map_or(0.0, |work| work.spare);
        self.spend((self.time_left - left_over).max(0.0));
        let may_end_yet = id > world.schedule.last_early_id
            || place.is_some_and(|(queue, _)| queue == Queue::Tasks as usize);
        if !over && may_end_yet {
            world.schedule.waiters.entry(id).or_default().push(seat.index);
        }
        over
    }

    fn spend(&mut self, seconds: f64) -> f64 {
        self.time_left -= seconds;
        self.has_aged |= seconds > 0.0;
        seconds
    }

    fn with_spare_time(&mut self, mut glide: Glide) -> Glide {
        glide.elapsed += std::mem::take(&mut self.time_left);
        glide
    }

    fn end(&mut self) {
        let Seat { world, queue, index, .. } = match &mut self.venue {
            Venue::Game(seat) => *seat,
            // Tasks are the last queue and have not played yet, so there are no waiters to wake.
            Venue::Apart { has_ended, .. } => return **has_ended = true,
        };
        let schedule = &mut world.borrow_mut().schedule;
        schedule.lines[queue as usize].entries[index].ended = true;
        schedule.needs_sweep = true;
        if !schedule.waiters.is_empty() {
            let waiters = schedule.waiters.remove(&self.run.id).unwrap_or_default();
            schedule
                .started_late
                .extend(waiters.into_iter().map(|index| (Queue::Tasks, index, self.time_left)));
        }
    }

    fn at_this_instant<T>(
        &self,
        callback: impl FnOnce(&dyn Callbacks, Run) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let instant = Instant { time_left: self.time_left, caller_has_aged: self.has_aged };
        let Seat { world, callbacks, .. } = self.seat();
        world.borrow_mut().schedule.instant = Some(instant);
        let result = callback(callbacks, self.run);
        world.borrow_mut().schedule.instant = None;
        result
    }

    fn check_still_playing(&self) -> Result<(), Interrupted> {
        let Seat { world, queue, index, .. } = self.seat();
        if world.borrow().may_play(queue, index) { Ok(()) } else { Err(Interrupted::Stopped) }
    }

    pub fn has_time(&self) -> bool {
        self.time_left > TOLERANCE && !self.withholds_time
    }

    /// Runs `work` as if the tick ended at this instant.
    pub fn with_no_time<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.withholds_time = true;
        let result = work(self);
        self.withholds_time = false;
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
        self.at_this_instant(|callbacks, run| callbacks.call(run, function, argument))?;
        self.check_still_playing()
    }

    pub fn ease(&mut self, function: CallbackId, t: f64) -> Result<f64, Interrupted> {
        let progress = self.seat().callbacks.ease(self.run, function, t)?;
        self.check_still_playing().map(|()| progress)
    }

    pub fn read(&mut self, field: CallbackId) -> Result<f64, Interrupted> {
        Ok(self.seat().callbacks.read(self.run, field)?)
    }

    pub fn write(&mut self, field: CallbackId, value: f64) -> Result<(), Interrupted> {
        Ok(self.seat().callbacks.write(self.run, field, value)?)
    }

    pub fn get(&self, field: Field) -> f64 {
        match &self.venue {
            Venue::Game(seat) => seat.world.borrow().columns.get(self.run.slot, field),
            Venue::Apart { share, .. } => share.get(self.run.slot, field),
        }
    }

    pub fn set(&mut self, field: Field, value: f64) {
        match &mut self.venue {
            Venue::Game(seat) => seat.world.borrow_mut().columns.set(self.run.slot, field, value),
            Venue::Apart { share, .. } => share.set(self.run.slot, field, value),
        }
    }
}
