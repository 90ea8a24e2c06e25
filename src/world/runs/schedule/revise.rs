//! Editing runs in progress for a reload, and describing them for the inspector.

use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

use super::{Entry, Queue, RunBody, RunId, RunKind, Wait};
use crate::world::runs::modifier;
use crate::world::{Slot, World, flag};

/// Replaces a run's modifier. It keeps its progress where the steps match, and restarts where they do not.
pub fn revise_run(world: &mut World, id: RunId, numbers: &[f64], has_callbacks: bool) -> Option<()> {
    let (queue, index) = world.schedule.locate(id)?;
    world.schedule.queues[queue].chunk_ranges.clear();
    let entry = &mut world.schedule.queues[queue].entries[index];
    let (RunBody { kind: RunKind::Modifier { root, on_finish }, overwritten, .. }, mut new) =
        (&mut **entry.body.as_mut()?, modifier::decode(numbers)?)
    else {
        return None;
    };
    entry
        .fast_path
        .take()
        .zip(root.sole_tween())
        .into_iter()
        .for_each(|(fast_path, tween)| tween.resume_from(&fast_path));
    overwritten.iter().for_each(|target| _ = new.give_up(*target));
    new.adopt_progress(root);
    (*on_finish, entry.has_callbacks) = (new.on_finish.take(), entry.has_callbacks || has_callbacks);
    *root = new;
    Some(())
}

/// Cancels a task's wait, because the prelude is about to restart the task.
pub fn restart_task(world: &mut World, id: RunId) {
    if let Some((queue, index)) = world.schedule.locate(id) {
        let entry = &mut world.schedule.queues[queue].entries[index];
        (entry.fast_path, entry.body) = (None, Some(RunBody::new(RunKind::Task(Wait::Seconds(0.0)))));
    }
}

/// Every run, in the order in which a tick advances them.
pub fn run_ids(world: &World) -> Vec<RunId> {
    world.schedule.queues.iter().flat_map(|run_queue| &run_queue.entries).map(|entry| entry.id).collect()
}

pub fn order_runs(world: &mut World, ids: &[RunId]) {
    let places: HashMap<RunId, usize> = ids.iter().copied().zip(0..).collect();
    for run_queue in &mut world.schedule.queues {
        run_queue.chunk_ranges.clear();
        run_queue.entries.sort_by_key(|entry| places.get(&entry.id));
        let last_descent = run_queue.entries.windows(2).rposition(|pair| pair[0].id > pair[1].id);
        let front = &run_queue.entries[..last_descent.map_or(0, |index| index + 1)];
        run_queue.reordered = front.iter().map(|entry| entry.id).zip(0..).collect();
    }
}

/// A run with its progress, kept while an edit has removed it.
pub struct RunCopy {
    queue: usize,
    entry: Entry,
}

impl RunCopy {
    pub fn id(&self) -> RunId {
        self.entry.id
    }

    pub fn slot(&self) -> Slot {
        self.entry.slot
    }
}

/// Copies the unfinished runs that belong to one of `slots`, or have one of `ids`.
pub fn copy_runs(world: &World, slots: &[Slot], ids: &[RunId]) -> Vec<RunCopy> {
    let (slots, ids) = (HashSet::from_iter(slots), HashSet::from_iter(ids));
    let mut copies = Vec::new();
    for (queue, run_queue) in world.schedule.queues.iter().enumerate() {
        let wanted =
            run_queue.entries.iter().filter(|entry| slots.contains(&entry.slot) || ids.contains(&entry.id));
        let unfinished = wanted.filter(|entry| !run_queue.is_over(entry, &world.tree));
        copies.extend(unfinished.map(|entry| RunCopy { queue, entry: entry.clone() }));
    }
    copies
}

/// Puts a run back under its old id, so that its handle and the tasks that wait for it still work.
pub fn restore_run(world: &mut World, RunCopy { queue, entry }: &RunCopy, slot: Slot) {
    if world.schedule.locate(entry.id).is_none() {
        let run_queue = &mut world.schedule.queues[*queue];
        let sorted_from = run_queue.reordered.len();
        let index =
            sorted_from + run_queue.entries[sorted_from..].partition_point(|other| other.id < entry.id);
        run_queue.entries.insert(index, Entry { slot, ..entry.clone() });
        run_queue.chunk_ranges.clear();
        world.schedule.overwrites = Default::default();
        world.tree.set_flag(slot, flag::SCHEDULED, true);
    }
}

/// A line of text for each of an entity's runs, up to 50 per queue.
pub fn describe_runs(world: &World, slot: Slot) -> Vec<String> {
    let mut queues = Vec::new();
    for ((queue, _), run_queue) in Queue::NAMED.iter().zip(&world.schedule.queues) {
        for entry in run_queue
            .entries
            .iter()
            .filter(|entry| entry.slot == slot && !run_queue.is_over(entry, &world.tree))
            .take(50)
        {
            let doing = match (entry.body.as_ref().map(|body| &body.kind), entry.fast_path) {
                (Some(RunKind::Modifier { root, .. }), fast_path) => {
                    root.describe(fast_path.map(|fast_path| fast_path.elapsed))
                }
                (_, Some(fast_path)) => {
                    format!("waits {:.2} s more", fast_path.duration - fast_path.elapsed)
                }
                _ => "waits".to_owned(),
            };
            queues.push(format!(
                "{}: {doing}{}",
                queue.trim_end_matches('s'),
                if entry.paused { " (paused)" } else { "" }
            ));
        }
    }
    queues
}

pub fn is_run_paused(world: &World, id: RunId) -> bool {
    world.schedule.locate(id).is_some_and(|(queue, index)| world.schedule.queues[queue].entries[index].paused)
}

pub fn last_run_id(world: &World) -> RunId {
    world.schedule.last_id
}

/// Makes sure that no id up to `last` is given out.
pub fn skip_run_ids(world: &mut World, last: RunId) {
    world.schedule.last_id = world.schedule.last_id.max(last);
}
