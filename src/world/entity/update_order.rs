//! The order in which update handlers are called: the tree flattened depth first. It is cached until the tree changes.

use super::tree::Tree;
use crate::world::{Slot, World};

#[derive(Clone, Copy)]
pub enum UpdatePhase {
    Update,
    LateUpdate,
}

/// A shorter sequence of entities with the same handler code is not worth its own JIT-compiled loop.
const MIN_BATCH: u32 = 16;

/// Consecutive entities in the update order, all in one scene, that the prelude updates in one loop.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct UpdateBatch {
    pub end: u32,
    /// The id of the handler code that they share, or 0 if it is mixed.
    pub group: u32,
}

#[derive(Clone, Default)]
pub struct UpdateOrder {
    phases: [PhaseOrder; 2],
}

#[derive(Clone, Default)]
struct PhaseOrder {
    /// By slot: the id of the code of the entity's handler, or 0 if it has none.
    groups: Vec<u32>,
    slots: Vec<Slot>,
    batches: Vec<UpdateBatch>,
    /// The tree's `scene_stack_version` when the order was built, or `None` if it has been invalidated.
    built_for: Option<u64>,
    pending: Vec<Slot>,
}

impl UpdateOrder {
    pub fn forget(&mut self, slot: Slot) {
        for phase in &mut self.phases {
            if let Some(group) = phase.groups.get_mut(slot as usize) {
                *group = 0;
            }
        }
    }

    pub fn refresh(&mut self, tree: &Tree, scenes: &[Slot]) {
        for phase in &mut self.phases {
            if !phase.groups.is_empty() && phase.built_for != Some(tree.scene_stack_version()) {
                phase.rebuild(tree, scenes);
            }
        }
    }
}

impl PhaseOrder {
    fn rebuild(&mut self, tree: &Tree, scenes: &[Slot]) {
        self.built_for = Some(tree.scene_stack_version());
        self.groups.resize(tree.slots(), 0);
        self.slots.clear();
        self.batches.clear();
        for &scene in scenes {
            let (start, first_batch) = (self.slots.len(), self.batches.len());
            self.pending.push(scene);
            while let Some(slot) = self.pending.pop() {
                if self.groups[slot as usize] != 0 {
                    self.slots.push(slot);
                }
                if tree.is_branch(slot) {
                    let first_child = self.pending.len();
                    tree.list_children(slot, &mut self.pending);
                    self.pending.extend(tree.parts(slot));
                    self.pending[first_child..].reverse();
                }
            }
            let mut end = start as u32;
            for same in
                self.slots[start..].chunk_by(|&a, &b| self.groups[a as usize] == self.groups[b as usize])
            {
                end += same.len() as u32;
                let group = if same.len() as u32 >= MIN_BATCH { self.groups[same[0] as usize] } else { 0 };
                match self.batches[first_batch..].last_mut() {
                    Some(last) if last.group == group => last.end = end,
                    _ => self.batches.push(UpdateBatch { end, group }),
                }
            }
        }
    }
}

impl World {
    /// Propagates changes of parent to the dirty bits, the update orders and the cached child lists.
    pub fn propagate_reparenting(&mut self) {
        for &slot in self.tree.moved() {
            self.columns.mark_moved(slot);
            for phase in &mut self.update_orders.phases {
                if self.tree.is_branch(slot)
                    || phase.groups.get(slot as usize).is_some_and(|&group| group != 0)
                {
                    phase.built_for = None;
                }
            }
        }
        self.tree.update_child_lists();
    }

    /// Adds the entity to the order for `phase` from the next tick on. A group of 0 removes it.
    pub fn set_update_group(&mut self, slot: Slot, phase: UpdatePhase, group: u32) {
        let phase = &mut self.update_orders.phases[phase as usize];
        if phase.groups.len() <= slot as usize {
            phase.groups.resize(slot as usize + 1, 0);
        }
        phase.groups[slot as usize] = group;
        phase.built_for = None;
    }

    /// Depth first, as the tree was when the tick began. The slices stay at the same address until the next tick
    /// begins.
    pub fn update_order(&self, phase: UpdatePhase) -> (&[Slot], &[UpdateBatch]) {
        let phase = &self.update_orders.phases[phase as usize];
        (&phase.slots, &phase.batches)
    }
}
