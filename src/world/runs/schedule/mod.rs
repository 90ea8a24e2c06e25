//! Everything that entities have under way: modifiers, animations, timers and tasks.
//!
//! All four are runs. They share one clock, one kind of handle and one rule for left-over time, and differ
//! only in the queue that they wait in.

mod parallel;
mod player;
mod revise;
mod turns;

use std::collections::VecDeque;

use rustc_hash::FxHashMap as HashMap;

pub use player::Callbacks;
pub use player::{Interrupted, Player};
pub use turns::advance;

use super::modifier::{self, CallbackId, Glide, Node};
use crate::files::Checksum;
use crate::world::entity::tree::Tree;
use crate::world::{Slot, World, flag};

/// An end this close to the end of a tick belongs to that tick.
const TOLERANCE: f64 = 1e-6;
pub const MAX_RUNS: usize = 4_000_000;
/// How many runs are looked ahead at.
const BLOCK: usize = 1024;

/// Rises with every run and is never used again, so an old handle cannot reach a newer run.
pub type RunId = u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Queue {
    Modifiers,
    Animations,
    Timers,
    Tasks,
}

impl Queue {
    /// In the order that a tick serves them.
    pub const NAMED: [(&str, Self); 4] = [
        ("modifiers", Self::Modifiers),
        ("animations", Self::Animations),
        ("timers", Self::Timers),
        ("tasks", Self::Tasks),
    ];
}

/// Whose callback is meant.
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

/// What every tick reads. The rest of a run is in its `Work`.
#[derive(Clone)]
struct Entry {
    id: RunId,
    slot: Slot,
    paused: bool,
    ended: bool,
    /// The script holds functions for it, and must be told when to let go.
    has_callbacks: bool,
    glide: Option<Glide>,
    /// Taken out while it plays, so that its callbacks are free to change the schedule.
    work: Option<Box<Work>>,
}

#[derive(Clone)]
struct Work {
    job: Job,
    /// Time that it has been given and has not used. Once it has ended, what it left of its last tick.
    spare: f64,
    has_aged: bool,
}

#[derive(Clone)]
enum Job {
    Modifier { root: Node, on_finish: Option<CallbackId> },
    Task(Wait),
}

#[derive(Clone, Default)]
struct Line {
    /// In the order started, which but for the `shuffled` ones at the front is by rising id.
    entries: Vec<Entry>,
    /// The places of the runs that a reload has put in another order.
    shuffled: HashMap<RunId, usize>,
    /// For entities flagged `CANCELLED`: the runs below this id are over.
    cancelled_below: HashMap<Slot, RunId>,
    /// For the first few blocks. Whatever changes an entry's place or callbacks must clear it.
    spans: Vec<Option<parallel::Span>>,
}

#[derive(Clone, Default)]
pub struct Schedule {
    lines: [Line; 4],
    last_id: RunId,
    /// The instant of the callback that is running, if one is.
    instant: Option<Instant>,
    /// Runs that callbacks started during this tick, with the time that was left of it.
    started_late: VecDeque<(Queue, usize, f64)>,
    /// By run: the tasks that have had their turn in this tick, and wait for that run to have its own.
    waiters: HashMap<RunId, Vec<usize>>,
    /// The last run that was started before this tick's phase.
    last_early_id: RunId,
    needs_sweep: bool,
    released: Vec<RunId>,
}

#[derive(Clone, Copy)]
struct Instant {
    time_left: f64,
    caller_has_aged: bool,
}

impl Line {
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
        let search = |Line { entries, shuffled, .. }: &Line| {
            let among_the_rest = entries[shuffled.len()..].binary_search_by_key(&id, |entry| entry.id);
            among_the_rest.ok().map(|index| shuffled.len() + index).or_else(|| shuffled.get(&id).copied())
        };
        self.lines.iter().enumerate().find_map(|(queue, line)| Some((queue, search(line)?)))
    }

    /// Drops the runs that are over. It must come before the slots of destroyed entities are used again.
    pub fn sweep(&mut self, tree: &mut Tree) {
        let lost_an_owner = tree.destroyed().iter().any(|&slot| tree.has(slot, flag::SCHEDULED));
        if !std::mem::take(&mut self.needs_sweep) && !lost_an_owner {
            return;
        }
        for Line { entries, cancelled_below, shuffled, spans } in &mut self.lines {
            let count = entries.len();
            entries.retain(|entry| {
                let over = is_over(entry, cancelled_below, tree);
                self.released.extend((over && entry.has_callbacks).then_some(entry.id));
                !over
            });
            if entries.len() < count {
                spans.clear();
            }
            let ids = entries.iter().map(|entry| entry.id);
            *shuffled = ids.take_while(|id| shuffled.contains_key(id)).zip(0..).collect();
        }
        for (slot, _) in self.lines.iter_mut().flat_map(|line| line.cancelled_below.drain()) {
            tree.set_flag(slot, flag::CANCELLED, false);
        }
    }

    pub fn digest(&self, tree: &Tree, rank: impl Fn(Slot) -> u32, checksum: &mut Checksum) {
        for line in &self.lines {
            for entry in line.entries.iter().filter(|entry| !line.is_over(entry, tree)) {
                checksum.integer(rank(entry.slot));
                checksum.integer(entry.paused);
                checksum.optional_number(entry.glide.map(|glide| glide.elapsed));
                match entry.work.as_ref().map(|work| &work.job) {
                    Some(Job::Modifier { root, .. }) => root.digest(checksum),
                    Some(Job::Task(Wait::Seconds(seconds))) => checksum.number(*seconds),
                    _ => {}
                }
            }
        }
    }
}

impl World {
    /// Starts the modifier that `numbers` describe. `None` if they do not, or past `MAX_RUNS`.
    pub fn start_modifier(
        &mut self,
        slot: Slot,
        queue: Queue,
        numbers: &[f64],
        has_callbacks: bool,
    ) -> Option<RunId> {
        let mut root = modifier::decode(numbers)?;
        // The run calls this itself, after its handle reads as done.
        let on_finish = root.on_finish.take();
        self.start(slot, queue, Job::Modifier { root, on_finish }, has_callbacks)
    }

    pub fn start_task(&mut self, slot: Slot) -> Option<RunId> {
        self.start(slot, Queue::Tasks, Job::Task(Wait::Seconds(0.0)), true)
    }

    fn start(&mut self, slot: Slot, queue: Queue, job: Job, has_callbacks: bool) -> Option<RunId> {
        let schedule = &mut self.schedule;
        if schedule.lines.iter().map(|line| line.entries.len()).sum::<usize>() >= MAX_RUNS {
            return None;
        }
        let entries = &mut schedule.lines[queue as usize].entries;
        // A run started by another's callback takes over the rest of the tick. But two in a row that take
        // no time could go on for ever (`after(0)` that sets itself again), so then it waits for the next.
        if let Some(Instant { time_left, caller_has_aged }) = schedule.instant
            && (caller_has_aged || matches!(&job, Job::Modifier { root, .. } if root.takes_time()))
        {
            schedule.started_late.push_back((queue, entries.len(), time_left));
        }
        schedule.last_id += 1;
        let (id, work) = (schedule.last_id, Some(Box::new(Work { job, spare: 0.0, has_aged: false })));
        entries.push(Entry { id, slot, paused: false, ended: false, has_callbacks, glide: None, work });
        self.tree.set_flag(slot, flag::SCHEDULED, true);
        Some(id)
    }

    pub fn is_run_over(&self, id: RunId) -> bool {
        self.schedule.locate(id).is_none_or(|(queue, index)| {
            let line = &self.schedule.lines[queue];
            line.is_over(&line.entries[index], &self.tree)
        })
    }

    pub fn cancel_run(&mut self, id: RunId) {
        if let Some((queue, index)) = self.schedule.locate(id) {
            self.schedule.lines[queue].entries[index].ended = true;
            self.schedule.needs_sweep = true;
        }
    }

    pub fn pause_run(&mut self, id: RunId, paused: bool) {
        if let Some((queue, index)) = self.schedule.locate(id) {
            self.schedule.lines[queue].entries[index].paused = paused;
        }
    }

    /// Cancels all that an entity has in one queue, in constant time.
    pub fn cancel_queue(&mut self, slot: Slot, queue: Queue) {
        if self.tree.has(slot, flag::SCHEDULED) {
            self.schedule.lines[queue as usize].cancelled_below.insert(slot, self.schedule.last_id + 1);
            self.schedule.needs_sweep = true;
            self.tree.set_flag(slot, flag::CANCELLED, true);
        }
    }

    /// A run whose callbacks the script may now forget.
    pub fn pop_released_run(&mut self) -> Option<RunId> {
        self.schedule.released.pop()
    }
}
