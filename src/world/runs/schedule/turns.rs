//! Advances every run by one tick: queue by queue, and within a queue in the order started.

use std::cell::RefCell;
use std::ops::Range;

use super::player::{Callbacks, Interrupted, Seat, Venue, take_turn};
use super::{BLOCK, Entry, Job, Queue, Run, TOLERANCE, Work, is_active};
use crate::report::Fault;
use crate::world::World;
use crate::world::entity::columns::FieldAccess;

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
        let mut next = 0;
        while next < length {
            let played = world.borrow_mut().play_silent_blocks(queue, next / BLOCK..length / BLOCK, dt);
            next += played.map_err(|run| run.overrun(callbacks))? * BLOCK;
            let end = length.min(next + BLOCK);
            if length > BLOCK {
                warm_up(&world.borrow().schedule.lines[queue as usize].entries[next..end], dt);
            }
            while let Some(index) = { world.borrow_mut().glide(queue, next..end, dt) } {
                play(world, callbacks, queue, index, dt)?;
                next = index + 1;
                if world.borrow().deadline.has_passed() {
                    return Ok(());
                }
            }
            next = end;
        }
        while let Some((queue, index, time)) = { world.borrow_mut().schedule.started_late.pop_front() } {
            if world.borrow().may_play(queue, index) {
                play(world, callbacks, queue, index, time)?;
            }
        }
    }
    Ok(())
}

/// Prefetches the step trees of the runs that reach a boundary in this tick. Each is a chain of pointers with a
/// cache miss at every link. Reading all the chains one level at a time lets those misses overlap.
pub(super) fn warm_up(entries: &[Entry], dt: f64) {
    let (mut due, mut count) = ([0u16; BLOCK], 0);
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

impl Entry {
    /// Advances the run on the fast path if it reaches no boundary in this tick. Returns whether it did.
    #[inline(always)]
    pub(super) fn glide(&mut self, dt: f64, cells: &mut impl FieldAccess) -> bool {
        let glide = self.glide.as_mut().filter(|glide| glide.elapsed + dt + TOLERANCE < glide.duration);
        glide.map(|glide| glide.elapse(dt, self.slot, cells)).is_some()
    }
}

impl World {
    /// Advances runs on the fast path, and returns the index of the first that needs the slow path.
    fn glide(&mut self, queue: Queue, range: Range<usize>, dt: f64) -> Option<usize> {
        let line = &mut self.schedule.lines[queue as usize];
        let has_more_to_do = |entry: &mut Entry| {
            is_active(entry, &line.cancelled_below, &self.tree) && !entry.glide(dt, &mut self.columns)
        };
        Some(range.start + line.entries[range].iter_mut().position(has_more_to_do)?)
    }

    pub(super) fn may_play(&self, queue: Queue, index: usize) -> bool {
        let line = &self.schedule.lines[queue as usize];
        is_active(&line.entries[index], &line.cancelled_below, &self.tree)
    }
}

/// Callbacks may change anything, so the world is borrowed only between them.
fn play(
    world: &RefCell<World>,
    callbacks: &dyn Callbacks,
    queue: Queue,
    index: usize,
    time: f64,
) -> Result<(), Fault> {
    let (run, glide, mut work) = {
        let entry = &mut world.borrow_mut().schedule.lines[queue as usize].entries[index];
        let work = entry.work.take().expect("a run plays once at a time");
        (Run { id: entry.id, slot: entry.slot }, entry.glide.take(), work)
    };
    let outcome =
        take_turn(Venue::Game(Seat { world, callbacks, queue, index }), run, &mut work, glide, time);
    {
        let entry = &mut world.borrow_mut().schedule.lines[queue as usize].entries[index];
        (entry.work, entry.glide) = (Some(work), *outcome.as_ref().unwrap_or(&None));
    }
    match outcome {
        Ok(_) | Err(Interrupted::Stopped) => Ok(()),
        Err(Interrupted::Overran) => Err(run.overrun(callbacks)),
        Err(Interrupted::Failed(fault)) => Err(*fault),
    }
}
