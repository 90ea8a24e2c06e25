//! The order of updating and the order of drawing. Both are kept until the tree changes.

use std::collections::HashMap;
use std::ops::Range;

use super::tree::Tree;
use super::{Field, Kind, NO_SLOT, Slot, World, flag};

#[derive(Clone, Copy)]
pub enum UpdatePhase {
    Update,
    LateUpdate,
}

/// Fewer entities in a row than this do not earn a compiled loop of their own.
const SHORTEST_STRETCH: u32 = 16;

/// Neighbours in the update order, all of one scene, that the script runs in one loop.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Stretch {
    pub end: u32,
    /// The code that they share, or 0 if it is mixed.
    pub group: u32,
}

#[derive(Clone, Default)]
pub(super) struct UpdateOrder {
    phases: [PhaseOrder; 2],
}

#[derive(Clone, Default)]
struct PhaseOrder {
    /// By slot: a number for the code of the entity's handler, or 0 if it has none.
    groups: Vec<u32>,
    slots: Vec<Slot>,
    stretches: Vec<Stretch>,
    /// The version of the tree that the order is right for.
    built_for: Option<u64>,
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
            if !phase.groups.is_empty() && phase.built_for != Some(tree.version()) {
                phase.rebuild(tree, scenes);
            }
        }
    }
}

impl PhaseOrder {
    fn rebuild(&mut self, tree: &Tree, scenes: &[Slot]) {
        self.built_for = Some(tree.version());
        self.groups.resize(tree.slots(), 0);
        self.slots.clear();
        self.stretches.clear();
        for &scene in scenes {
            let (start, first_stretch) = (self.slots.len(), self.stretches.len());
            self.slots.extend(tree.subtree(scene).filter(|&slot| self.groups[slot as usize] != 0));
            let mut end = start as u32;
            for same in
                self.slots[start..].chunk_by(|&a, &b| self.groups[a as usize] == self.groups[b as usize])
            {
                end += same.len() as u32;
                let group =
                    if same.len() as u32 >= SHORTEST_STRETCH { self.groups[same[0] as usize] } else { 0 };
                match self.stretches[first_stretch..].last_mut() {
                    Some(last) if last.group == group => last.end = end,
                    _ => self.stretches.push(Stretch { end, group }),
                }
            }
        }
    }
}

impl World {
    /// From the next tick, the entity is in the order for `phase`, or with a group of 0 is not.
    pub fn set_update_group(&mut self, slot: Slot, phase: UpdatePhase, group: u32) {
        let phase = &mut self.updates.phases[phase as usize];
        if phase.groups.len() <= slot as usize {
            phase.groups.resize(slot as usize + 1, 0);
        }
        phase.groups[slot as usize] = group;
        phase.built_for = None;
    }

    /// Depth first, as the tree stood when the tick began. It does not move until the next one begins.
    pub fn update_order(&self, phase: UpdatePhase) -> (&[Slot], &[Stretch]) {
        let phase = &self.updates.phases[phase as usize];
        (&phase.slots, &phase.stretches)
    }
}

#[derive(Clone, Default)]
pub(super) struct DrawOrder {
    /// Everything that may show, from the back to the front.
    pub slots: Vec<Slot>,
    /// Each layer's share of `slots`.
    pub layers: HashMap<Slot, Range<usize>>,
    /// The entities that have children, each after its parent.
    pub parents: Vec<Slot>,
    /// By slot: one more than its parent's index in `parents`, or 0 if it is in no scene that is drawn.
    pub space_of: Vec<u32>,
    built_for: u64,
    pending: Vec<Visit>,
    siblings: Vec<(f64, Slot)>,
}

#[derive(Clone, Copy)]
enum Visit {
    /// The entity with all that is below it.
    Family(Slot),
    Alone(Slot),
}

impl World {
    pub(super) fn refresh_draw_order(&mut self) {
        if !self.numbers.take_written(Field::Z) && self.draws.built_for == self.tree.version() {
            return;
        }
        let mut order = std::mem::take(&mut self.draws);
        order.built_for = self.tree.version();
        order.slots.clear();
        order.layers.clear();
        order.parents.clear();
        order.space_of.clear();
        order.space_of.resize(self.tree.slots(), 0);
        for layer in self.stage.drawn().flat_map(|scene| self.layers_of(scene)) {
            let start = order.slots.len();
            self.unfold(layer, &mut order);
            while let Some(visit) = order.pending.pop() {
                match visit {
                    Visit::Family(slot) if self.tree.first_child(slot) != NO_SLOT => {
                        self.unfold(slot, &mut order)
                    }
                    Visit::Family(slot) | Visit::Alone(slot) => order.slots.push(slot),
                }
            }
            order.layers.insert(layer, start..order.slots.len());
        }
        self.draws = order;
    }

    /// Queues `parent` among its children: by `z`, then as added, with negative `z` behind it.
    fn unfold(&self, parent: Slot, order: &mut DrawOrder) {
        order.parents.push(parent);
        order.siblings.clear();
        for child in self.tree.children(parent).take_while(|&child| !self.tree.has(child, flag::PART)) {
            order.space_of[child as usize] = order.parents.len() as u32;
            // Adding zero makes -0 sort with 0.
            order.siblings.push((self.numbers.get(child, Field::Z) + 0.0, child));
        }
        if !order.siblings.is_sorted_by(|a, b| a.0 <= b.0) {
            order.siblings.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let (behind, in_front) = order.siblings.split_at(order.siblings.partition_point(|(z, _)| *z < 0.0));
        order.pending.extend(in_front.iter().rev().map(|&(_, child)| Visit::Family(child)));
        if !matches!(self.kind(parent), Kind::Scene | Kind::Layer) {
            order.pending.push(Visit::Alone(parent));
        }
        order.pending.extend(behind.iter().rev().map(|&(_, child)| Visit::Family(child)));
    }
}
