//! Gives each run its share of a tick.
//!
//! Callbacks may change anything, so the world is borrowed only between them.

use std::cell::RefCell;

use super::{Instant, Job, Queue, Run, RunId, TOLERANCE, Wait, Work, is_over};
use crate::report::Fault;
use crate::world::modifier::{CallbackId, Glide, Node};
use crate::world::{Field, World, flag};

/// More steps than this for one run in one tick mean a duration too small to be meant.
const MAX_STEPS: u32 = 1_000_000;

/// How many runs are looked ahead at.
const BLOCK: usize = 1024;

/// What runs need from the script.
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
    Failed(Box<Fault>),
}

impl From<Fault> for Interrupted {
    fn from(fault: Fault) -> Self {
        Self::Failed(Box::new(fault))
    }
}

/// The tick's phase for modifiers, animations, timers and tasks.
pub fn advance(world: &RefCell<World>, callbacks: &dyn Callbacks, dt: f64) -> Result<(), Fault> {
    let lengths = world.borrow().schedule.lines.each_ref().map(|line| line.entries.len());
    {
        let schedule = &mut world.borrow_mut().schedule;
        schedule.started_late.clear();
        schedule.waiters.clear();
        schedule.last_early_id = schedule.last_id;
    }
    for ((_, queue), length) in Queue::NAMED.into_iter().zip(lengths) {
        for start in (0..length).step_by(BLOCK) {
            let (mut next, end) = (start, length.min(start + BLOCK));
            if length > BLOCK {
                world.borrow().warm_up(queue, start..end, dt);
            }
            while let Some(index) = { world.borrow_mut().glide(queue, next..end, dt) } {
                play(world, callbacks, queue, index, dt)?;
                next = index + 1;
            }
        }
        while let Some((queue, index, time)) = { world.borrow_mut().schedule.started_late.pop_front() } {
            if world.borrow().may_play(queue, index) {
                play(world, callbacks, queue, index, time)?;
            }
        }
    }
    Ok(())
}

impl World {
    /// A run that reaches a boundary follows a chain of pointers, and would wait for memory at each. Reading the
    /// chains of many runs side by side, a link at a time, lets those waits overlap.
    fn warm_up(&self, queue: Queue, range: std::ops::Range<usize>, dt: f64) {
        let (entries, mut due, mut count) =
            (&self.schedule.lines[queue as usize].entries[range], [0u16; BLOCK], 0);
        for (index, entry) in entries.iter().enumerate() {
            due[count % BLOCK] = index as u16;
            count += usize::from(entry.glide.is_none_or(|glide| glide.elapsed + dt >= glide.duration));
        }
        for depth in 0..4 {
            for &index in &due[..count] {
                if let Some(Work { job: Job::Modifier { root, .. }, .. }) =
                    entries[usize::from(index)].work.as_deref()
                {
                    root.touch(depth);
                }
            }
        }
    }

    /// Advances the runs that only glide during this tick, up to the first that has more to do.
    fn glide(&mut self, queue: Queue, range: std::ops::Range<usize>, dt: f64) -> Option<usize> {
        let line = &mut self.schedule.lines[queue as usize];
        for (entry, index) in line.entries[range.clone()].iter_mut().zip(range) {
            if entry.paused
                || !self.tree.has(entry.slot, flag::ACTIVE)
                || is_over(entry, &line.cancelled_below, &self.tree)
            {
                continue;
            }
            match &mut entry.glide {
                Some(glide) if glide.elapsed + dt + TOLERANCE < glide.duration => {
                    glide.elapse(dt, entry.slot, &mut self.numbers);
                }
                _ => return Some(index),
            }
        }
        None
    }

    fn may_play(&self, queue: Queue, index: usize) -> bool {
        let line = &self.schedule.lines[queue as usize];
        let entry = &line.entries[index];
        !entry.paused && self.tree.has(entry.slot, flag::ACTIVE) && !line.is_over(entry, &self.tree)
    }
}

fn play(
    world: &RefCell<World>,
    callbacks: &dyn Callbacks,
    queue: Queue,
    index: usize,
    time: f64,
) -> Result<(), Fault> {
    let (run, glide, mut work) = {
        let entry = &mut world.borrow_mut().schedule.lines[queue as usize].entries[index];
        (
            Run { id: entry.id, slot: entry.slot },
            entry.glide.take(),
            entry.work.take().expect("a run plays once at a time"),
        )
    };
    let Work { job, spare, has_aged } = &mut *work;
    let mut player = Player {
        world,
        callbacks,
        run,
        queue,
        index,
        time_left: *spare + time,
        has_aged: *has_aged,
        withholds_time: false,
        steps: 0,
    };
    let outcome = match job {
        Job::Modifier { root, on_finish } => player.play_modifier(root, *on_finish, glide),
        Job::Task(wait) => player.play_task(wait, glide),
    };
    // Time that passes while a run is paused is not owed to it.
    (*spare, *has_aged) = (if outcome.is_ok() { player.time_left } else { 0.0 }, player.has_aged);

    let entry = &mut world.borrow_mut().schedule.lines[queue as usize].entries[index];
    entry.work = Some(work);
    match outcome {
        Ok(glide) => entry.glide = glide,
        Err(Interrupted::Stopped) => {}
        Err(Interrupted::Failed(fault)) => return Err(*fault),
    }
    Ok(())
}

/// One run's turn.
pub struct Player<'a> {
    world: &'a RefCell<World>,
    callbacks: &'a dyn Callbacks,
    run: Run,
    queue: Queue,
    index: usize,
    /// Slightly negative after an end that was taken early.
    time_left: f64,
    has_aged: bool,
    withholds_time: bool,
    steps: u32,
}

impl Player<'_> {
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

    /// Moves to the instant at which a run ended, or to the end of the tick if it has not.
    fn wait_for_run(&mut self, id: RunId) -> bool {
        let world = &mut *self.world.borrow_mut();
        let (over, place) = (world.is_run_over(id), world.schedule.locate(id));
        let awaited =
            place.and_then(|(queue, index)| world.schedule.lines[queue].entries[index].work.as_ref());
        let left_over = awaited.filter(|_| over).map_or(0.0, |work| work.spare);
        self.spend((self.time_left - left_over).max(0.0));
        let may_end_yet = id > world.schedule.last_early_id
            || place.is_some_and(|(queue, _)| queue == Queue::Tasks as usize);
        if !over && may_end_yet {
            world.schedule.waiters.entry(id).or_default().push(self.index);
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

    fn end(&self) {
        let schedule = &mut self.world.borrow_mut().schedule;
        schedule.lines[self.queue as usize].entries[self.index].ended = true;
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
        self.world.borrow_mut().schedule.instant = Some(instant);
        let result = callback(self.callbacks, self.run);
        self.world.borrow_mut().schedule.instant = None;
        result
    }

    fn check_still_playing(&self) -> Result<(), Interrupted> {
        if self.world.borrow().may_play(self.queue, self.index) { Ok(()) } else { Err(Interrupted::Stopped) }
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
            return Err(self.callbacks.overrun(self.run, MAX_STEPS).into());
        }
        Ok(())
    }

    pub fn call(&mut self, function: Option<CallbackId>, argument: Option<f64>) -> Result<(), Interrupted> {
        let Some(function) = function else { return Ok(()) };
        self.at_this_instant(|callbacks, run| callbacks.call(run, function, argument))?;
        self.check_still_playing()
    }

    pub fn ease(&mut self, function: CallbackId, t: f64) -> Result<f64, Interrupted> {
        let progress = self.callbacks.ease(self.run, function, t)?;
        self.check_still_playing().map(|()| progress)
    }

    pub fn read(&mut self, field: CallbackId) -> Result<f64, Interrupted> {
        Ok(self.callbacks.read(self.run, field)?)
    }

    pub fn write(&mut self, field: CallbackId, value: f64) -> Result<(), Interrupted> {
        Ok(self.callbacks.write(self.run, field, value)?)
    }

    pub fn get(&self, field: Field) -> f64 {
        self.world.borrow().numbers.get(self.run.slot, field)
    }

    pub fn set(&mut self, field: Field, value: f64) {
        self.world.borrow_mut().numbers.set(self.run.slot, field, value);
    }
}
