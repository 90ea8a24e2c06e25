//! The scheduler of entities' modifiers, animations, timers and tasks.
//!
//! All four are runs. They share one clock and one kind of handle, and differ only in their queue. A tick advances
//! the queues in a fixed order, and each queue's runs in the order started. Leftover time carries over: a run
//! started by another's callback gets the rest of the tick, so chains do not drift.
//!
//! A queue is an array sorted by id, so a handle is found by binary search. Ending or cancelling a run only flags
//! it, which keeps indices valid while callbacks run. `sweep` compacts the arrays afterwards.

pub(super) mod overwrite;
mod parallel;
mod phase;
mod player;
pub(super) mod revise;

use std::collections::VecDeque;

use rustc_hash::FxHashMap as HashMap;

pub use phase::advance;
pub use player::Callbacks;
pub use player::{Interrupted, Player};

use super::modifier::{self, CallbackId, FastPath, Node, Target};
use crate::files::Checksum;
use crate::world::entity::tree::Tree;
use crate::world::{Slot, World, flag};

/// A step that would end within this many seconds after the end of a tick ends in that tick.
const TOLERANCE: f64 = 1e-6;
pub const MAX_RUNS: usize = 4_000_000;
/// The number of runs in a block, the unit of prefetching and of parallel work.
const BLOCK_SIZE: usize = 1024;

/// Increases with every run and is never reused, so a stale handle cannot refer to a newer run.
pub type RunId = u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Queue {
    Modifiers,
    Animations,
    Timers,
    Tasks,
}

impl Queue {
    /// In the order in which a tick advances them.
    pub const NAMED: [(&str, Self); 4] = [
        ("modifiers", Self::Modifiers),
        ("animations", Self::Animations),
        ("timers", Self::Timers),
        ("tasks", Self::Tasks),
    ];
}

/// Identifies a run and its entity to a callback.
#[derive(Clone, Copy)]
pub struct Run {
    pub id: RunId,
    pub slot: Slot,
}

/// What a task waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Seconds(f64),
    NextTick,
    Run(RunId),
}

/// A run's hot data, which every tick reads. The cold data is in its `RunBody`.
#[derive(Clone)]
struct Entry {
    id: RunId,
    slot: Slot,
    paused: bool,
    ended: bool,
    /// The prelude holds functions for it, and must be told when to release them.
    has_callbacks: bool,
    fast_path: Option<FastPath>,
    /// Taken out while the run plays, so that its callbacks can change the schedule.
    body: Option<Box<RunBody>>,
}

#[derive(Clone)]
struct RunBody {
    kind: RunKind,
    /// Time that it has been given but has not used. Once it has ended, the unused part of its last tick.
    leftover_time: f64,
    /// Whether it has ever consumed any time.
    has_used_time: bool,
    /// The properties that newer modifiers have taken from it.
    overwritten: Box<[Target]>,
}

impl RunBody {
    fn new(kind: RunKind) -> Box<Self> {
        Box::new(Self { kind, leftover_time: 0.0, has_used_time: false, overwritten: Box::default() })
    }
}

#[derive(Clone)]
enum RunKind {
    Modifier { root: Node, on_finish: Option<CallbackId> },
    Task(Wait),
}

#[derive(Clone, Default)]
struct RunQueue {
    /// In the order started, and so by ascending id, except for the `reordered` ones at the front.
    entries: Vec<Entry>,
    /// The indices of the runs that a reload has reordered, which binary search cannot find.
    reordered: HashMap<RunId, usize>,
    /// For entities flagged `CANCELLED`: their runs with a lower id than this are cancelled.
    cancelled_below: HashMap<Slot, RunId>,
    /// Cached for the leading blocks. It must be cleared whenever an entry's index or `has_callbacks` changes.
    chunk_ranges: Vec<Option<parallel::ChunkRange>>,
}

#[derive(Clone, Default)]
pub struct Schedule {
    queues: [RunQueue; 4],
    last_id: RunId,
    /// The point within the tick at which the current callback runs, if there is one.
    callback_time: Option<CallbackTime>,
    /// Runs that were started or woken during this tick: the queue, the index and the time then left in the tick.
    deferred_runs: VecDeque<(Queue, usize, f64)>,
    /// By awaited run: the indices of the tasks that have played in this tick, and must play again if it ends.
    waiters: HashMap<RunId, Vec<usize>>,
    /// The id of the last run started before this tick's `advance`.
    last_id_before_phase: RunId,
    needs_sweep: bool,
    released: Vec<RunId>,
    overwrites: overwrite::Overwrites,
}

#[derive(Clone, Copy)]
struct CallbackTime {
    caller: Slot,
    time_left: f64,
    caller_has_used_time: bool,
    /// What `run_times` gives for the caller, whose body is taken out.
    times: [f64; 2],
}

impl RunQueue {
    fn is_over(&self, entry: &Entry, tree: &Tree) -> bool {
        is_over(entry, &self.cancelled_below, tree)
    }
}

#[inline]
fn is_over(entry: &Entry, cancelled_below: &HashMap<Slot, RunId>, tree: &Tree) -> bool {
    entry.ended
        || !tree.has(entry.slot, flag::ALIVE)
        || (tree.has(entry.slot, flag::CANCELLED)
            && cancelled_below.get(&entry.slot).is_some_and(|&id| entry.id < id))
}

#[inline]
fn is_active(entry: &Entry, cancelled_below: &HashMap<Slot, RunId>, tree: &Tree) -> bool {
    !entry.paused && tree.has(entry.slot, flag::ACTIVE) && !is_over(entry, cancelled_below, tree)
}

impl Schedule {
    fn locate(&self, id: RunId) -> Option<(usize, usize)> {
        let search = |RunQueue { entries, reordered, .. }: &RunQueue| {
            let among_the_rest = entries[reordered.len()..].binary_search_by_key(&id, |entry| entry.id);
            among_the_rest.ok().map(|index| reordered.len() + index).or_else(|| reordered.get(&id).copied())
        };
        self.queues.iter().enumerate().find_map(|(queue, run_queue)| Some((queue, search(run_queue)?)))
    }

    /// Removes finished and cancelled runs. Call it before the slots of destroyed entities are reused.
    pub fn sweep(&mut self, tree: &mut Tree) {
        let lost_an_owner = tree.destroyed().iter().any(|&slot| tree.has(slot, flag::SCHEDULED));
        if !std::mem::take(&mut self.needs_sweep) && !lost_an_owner {
            return;
        }
        self.overwrites = overwrite::Overwrites::default();
        for RunQueue { entries, cancelled_below, reordered, chunk_ranges } in &mut self.queues {
            let count = entries.len();
            entries.retain(|entry| {
                let over = is_over(entry, cancelled_below, tree);
                self.released.extend((over && entry.has_callbacks).then_some(entry.id));
                !over
            });
            if entries.len() < count {
                chunk_ranges.clear();
            }
            let ids = entries.iter().map(|entry| entry.id);
            *reordered = ids.take_while(|id| reordered.contains_key(id)).zip(0..).collect();
        }
        for (slot, _) in self.queues.iter_mut().flat_map(|run_queue| run_queue.cancelled_below.drain()) {
            tree.set_flag(slot, flag::CANCELLED, false);
        }
    }

    pub fn add_to_checksum(&self, tree: &Tree, rank: impl Fn(Slot) -> u32, checksum: &mut Checksum) {
        for run_queue in &self.queues {
            for entry in run_queue.entries.iter().filter(|entry| !run_queue.is_over(entry, tree)) {
                checksum.integer(rank(entry.slot));
                checksum.integer(entry.paused);
                checksum.optional_number(entry.fast_path.map(|fast_path| fast_path.elapsed));
                match entry.body.as_ref().map(|body| &body.kind) {
                    Some(RunKind::Modifier { root, .. }) => root.add_to_checksum(checksum),
                    Some(RunKind::Task(Wait::Seconds(seconds))) => checksum.number(*seconds),
                    _ => {}
                }
            }
        }
    }
}

/// Starts the modifier that `numbers` encode. `None` if they are invalid, or if there are `MAX_RUNS` runs
/// already.
pub fn start_modifier(
    world: &mut World,
    slot: Slot,
    queue: Queue,
    numbers: &[f64],
    has_callbacks: bool,
) -> Option<RunId> {
    let mut root = modifier::decode(numbers)?;
    // The player calls this after it has ended the run, so that the handle reads as done inside the callback.
    let on_finish = root.on_finish.take();
    start(world, slot, queue, RunKind::Modifier { root, on_finish }, has_callbacks)
}

pub fn start_task(world: &mut World, slot: Slot) -> Option<RunId> {
    start(world, slot, Queue::Tasks, RunKind::Task(Wait::Seconds(0.0)), true)
}

fn start(world: &mut World, slot: Slot, queue: Queue, kind: RunKind, has_callbacks: bool) -> Option<RunId> {
    let schedule = &mut world.schedule;
    if schedule.queues.iter().map(|run_queue| run_queue.entries.len()).sum::<usize>() >= MAX_RUNS {
        return None;
    }
    let entries = &mut schedule.queues[queue as usize].entries;
    // A run started by another's callback gets the rest of the tick. But if neither takes any time, the chain
    // could be endless (an `after(0)` that sets itself again), so the new run waits for the next tick.
    if let Some(CallbackTime { caller, time_left, caller_has_used_time, .. }) = schedule.callback_time
        && (caller_has_used_time || matches!(&kind, RunKind::Modifier { root, .. } if root.takes_time()))
    {
        schedule.deferred_runs.push_back((
            queue,
            entries.len(),
            world.time_scales.convert(time_left, caller, slot),
        ));
    }
    schedule.last_id += 1;
    let (id, body) = (schedule.last_id, Some(RunBody::new(kind)));
    if queue == Queue::Modifiers {
        schedule.overwrites.note_start(slot, id);
    }
    entries.push(Entry { id, slot, paused: false, ended: false, has_callbacks, fast_path: None, body });
    world.tree.set_flag(slot, flag::SCHEDULED, true);
    Some(id)
}

pub fn is_run_over(world: &World, id: RunId) -> bool {
    world.schedule.locate(id).is_none_or(|(queue, index)| {
        let run_queue = &world.schedule.queues[queue];
        run_queue.is_over(&run_queue.entries[index], &world.tree)
    })
}

/// The seconds that a run has played, and its whole length. For an endless loop those are of its current round, and for
/// a task of its current wait. Both are 0 once it is over.
pub fn run_times(world: &World, id: RunId) -> [f64; 2] {
    let Some((queue, index)) = world.schedule.locate(id).filter(|_| !is_run_over(world, id)) else {
        return [0.0; 2];
    };
    let entry = &world.schedule.queues[queue].entries[index];
    match (entry.body.as_ref().map(|body| &body.kind), entry.fast_path) {
        (Some(RunKind::Modifier { root, .. }), fast_path) => {
            root.times(fast_path.map(|fast_path| fast_path.elapsed))
        }
        (_, Some(wait)) => [wait.elapsed, wait.duration],
        (None, None) => world.schedule.callback_time.map_or([0.0; 2], |time| time.times),
        _ => [0.0; 2],
    }
}

pub fn cancel_run(world: &mut World, id: RunId) {
    if let Some((queue, index)) = world.schedule.locate(id) {
        world.schedule.queues[queue].entries[index].ended = true;
        world.schedule.needs_sweep = true;
    }
}

pub fn pause_run(world: &mut World, id: RunId, paused: bool) {
    if let Some((queue, index)) = world.schedule.locate(id) {
        world.schedule.queues[queue].entries[index].paused = paused;
    }
}

/// Cancels all of an entity's runs in one queue, in constant time.
pub fn cancel_queue(world: &mut World, slot: Slot, queue: Queue) {
    if world.tree.has(slot, flag::SCHEDULED) {
        world.schedule.queues[queue as usize].cancelled_below.insert(slot, world.schedule.last_id + 1);
        world.schedule.needs_sweep = true;
        world.tree.set_flag(slot, flag::CANCELLED, true);
    }
}

/// Pops a finished run whose callbacks the prelude can release.
pub fn pop_released_run(world: &mut World) -> Option<RunId> {
    world.schedule.released.pop()
}
