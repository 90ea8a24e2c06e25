//! `overwrite = true`: a new modifier takes properties away from the older ones of its entity.

use rustc_hash::FxHashMap as HashMap;
use smallvec::SmallVec;

use super::{Queue, RunId, RunKind};
use crate::world::runs::modifier::Target;
use crate::world::{Slot, World};

#[derive(Clone, Default)]
pub(super) struct Overwrites {
    /// Each entity's modifiers. It is built on first use and dropped by a sweep, so other games pay nothing for it.
    by_slot: Option<HashMap<Slot, SmallVec<[RunId; 2]>>>,
    /// What is to be taken from the run whose callback is in progress, once that returns.
    waiting: Vec<(RunId, Target)>,
}

impl Overwrites {
    #[inline]
    pub fn note_start(&mut self, slot: Slot, id: RunId) {
        self.by_slot.iter_mut().for_each(|by_slot| by_slot.entry(slot).or_default().push(id));
    }
}

/// The entity's modifiers that are in progress.
pub fn modifiers_of(world: &mut World, slot: Slot) -> Vec<RunId> {
    let entries = &world.schedule.queues[Queue::Modifiers as usize].entries;
    let by_slot = world.schedule.overwrites.by_slot.get_or_insert_with(|| {
        let mut by_slot = HashMap::<_, SmallVec<_>>::default();
        entries.iter().for_each(|entry| by_slot.entry(entry.slot).or_default().push(entry.id));
        by_slot
    });
    let mut ids = by_slot.remove(&slot).unwrap_or_default();
    ids.retain(|id| !super::is_run_over(world, *id));
    world.schedule.overwrites.by_slot.iter_mut().for_each(|by_slot| _ = by_slot.insert(slot, ids.clone()));
    ids.into_vec()
}

/// Takes a property from every step of a run, and cancels the run if that was the last one that it drove.
pub fn take_property(world: &mut World, id: RunId, target: Target) {
    let Some((queue, index)) = world.schedule.locate(id) else { return };
    let entry = &mut world.schedule.queues[queue].entries[index];
    let Some(body) = &mut entry.body else { return world.schedule.overwrites.waiting.push((id, target)) };
    let RunKind::Modifier { root, .. } = &mut body.kind else { return };
    if let (Some(fast_path), Some(tween)) = (entry.fast_path.take(), root.sole_tween()) {
        tween.resume_from(&fast_path);
    }
    if root.give_up(target) {
        body.overwritten = [&body.overwritten[..], &[target]].concat().into();
        if !root.drives_anything() {
            super::cancel_run(world, id);
        }
    }
}

pub(super) fn apply_waiting(world: &mut World) {
    while let Some((id, target)) = world.schedule.overwrites.waiting.pop() {
        take_property(world, id, target);
    }
}
