//! Advances every run by one tick: queue by queue, and within a queue in the order started.

use std::cell::RefCell;
use std::ops::Range;

use super::parallel::play_blocks_in_parallel;
use super::player::{Callbacks, Interrupted, RunContext, WorldAccess, advance_run};
use super::{BLOCK_SIZE, Entry, Queue, Run, RunBody, RunKind, TOLERANCE, is_active, overwrite};
use crate::report::Fault;
use crate::world::World;
use crate::world::entity::columns::FieldAccess;

/// The tick's phase for modifiers, animations, timers and tasks.
pub fn advance(world: &RefCell<World>, callbacks: &dyn Callbacks, dt: f64) -> Result<(), Fault> {
    let lengths = world.borrow().schedule.queues.each_ref().map(|run_queue| run_queue.entries.len());
    {
        let schedule = &mut world.borrow_mut().schedule;
        schedule.deferred_runs.clear();
        schedule.waiters.clear();
        schedule.last_id_before_phase = schedule.last_id;
    }
    for ((_, queue), length) in Queue::NAMED.into_iter().zip(lengths) {
        let mut next = 0;
        while next < length {
            let played = play_blocks_in_parallel(
                &mut world.borrow_mut(),
                queue,
                next / BLOCK_SIZE..length / BLOCK_SIZE,
                dt,
            );
            next += played.map_err(|run| run.overrun(callbacks))? * BLOCK_SIZE;
            let end = length.min(next + BLOCK_SIZE);
            if length > BLOCK_SIZE {
                prefetch_block(&world.borrow().schedule.queues[queue as usize].entries[next..end], dt);
            }
            while let Some(index) = { fast_path(&mut world.borrow_mut(), queue, next..end, dt) } {
                let scale = {
                    let world = world.borrow();
                    world.time_scales.of(world.schedule.queues[queue as usize].entries[index].slot)
                };
                play(world, callbacks, queue, index, dt * scale)?;
                next = index + 1;
                if world.borrow().deadline.has_passed() {
                    return Ok(());
                }
            }
            next = end;
        }
        while let Some((queue, index, time)) = { world.borrow_mut().schedule.deferred_runs.pop_front() } {
            if may_play(&world.borrow(), queue, index) {
                play(world, callbacks, queue, index, time)?;
            }
        }
    }
    Ok(())
}

/// Prefetches the step trees of the runs that reach a boundary in this tick. Each is a chain of pointers with a
/// cache miss at every link. Reading all the chains one level at a time lets those misses overlap.
pub(super) fn prefetch_block(entries: &[Entry], dt: f64) {
    let (mut due, mut count) = ([0u16; BLOCK_SIZE], 0);
    for (index, entry) in entries.iter().enumerate() {
        due[count % BLOCK_SIZE] = index as u16;
        count +=
            usize::from(entry.fast_path.is_none_or(|fast_path| fast_path.elapsed + dt >= fast_path.duration));
    }
    for depth in 0..4 {
        for &index in &due[..count] {
            if let Some(RunBody { kind: RunKind::Modifier { root, .. }, .. }) =
                entries[usize::from(index)].body.as_deref()
            {
                root.prefetch(depth);
            }
        }
    }
}

impl Entry {
    /// Advances the run on the fast path if it reaches no boundary in this tick. Returns whether it did.
    #[inline(always)]
    pub(super) fn fast_path(&mut self, dt: f64, cells: &mut impl FieldAccess) -> bool {
        let fast_path = self
            .fast_path
            .as_mut()
            .filter(|fast_path| fast_path.elapsed + dt + TOLERANCE < fast_path.duration);
        fast_path.map(|fast_path| fast_path.advance_by(dt, self.slot, cells)).is_some()
    }
}

/// Advances runs on the fast path, and returns the index of the first that needs the slow path.
fn fast_path(world: &mut World, queue: Queue, range: Range<usize>, dt: f64) -> Option<usize> {
    let run_queue = &mut world.schedule.queues[queue as usize];
    let has_more_to_do = |entry: &mut Entry| {
        is_active(entry, &run_queue.cancelled_below, &world.tree)
            && !entry.fast_path(dt * world.time_scales.of(entry.slot), &mut world.columns)
    };
    Some(range.start + run_queue.entries[range].iter_mut().position(has_more_to_do)?)
}

pub(super) fn may_play(world: &World, queue: Queue, index: usize) -> bool {
    let run_queue = &world.schedule.queues[queue as usize];
    is_active(&run_queue.entries[index], &run_queue.cancelled_below, &world.tree)
}

/// Callbacks may change anything, so the world is borrowed only between them.
fn play(
    world: &RefCell<World>,
    callbacks: &dyn Callbacks,
    queue: Queue,
    index: usize,
    time: f64,
) -> Result<(), Fault> {
    let (run, fast_path, mut body) = {
        let entry = &mut world.borrow_mut().schedule.queues[queue as usize].entries[index];
        let body = entry.body.take().expect("a run plays once at a time");
        (Run { id: entry.id, slot: entry.slot }, entry.fast_path.take(), body)
    };
    let outcome = advance_run(
        RunContext::Serial(WorldAccess { world, callbacks, queue, index }),
        run,
        &mut body,
        fast_path,
        time,
    );
    {
        let entry = &mut world.borrow_mut().schedule.queues[queue as usize].entries[index];
        (entry.body, entry.fast_path) = (Some(body), *outcome.as_ref().unwrap_or(&None));
    }
    overwrite::apply_waiting(&mut world.borrow_mut());
    match outcome {
        Ok(_) | Err(Interrupted::Stopped) => Ok(()),
        Err(Interrupted::Overran) => Err(run.overrun(callbacks)),
        Err(Interrupted::Failed(fault)) => Err(*fault),
    }
}
