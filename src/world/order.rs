//! The order of updating and the order of drawing. Both are kept until the tree changes.

use std::collections::HashMap;
use std::ops::Range;

use super::tree::Tree;
use super::{Field, NO_SLOT, Slot, World, flag, traits};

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
    /// Everything that may show, from the back to the front. Some have a `marker` added.
    pub slots: Vec<Slot>,
    /// Each layer's share of `slots`.
    pub layers: HashMap<Slot, Range<usize>>,
    /// The entities that have children, each after its parent.
    pub parents: Vec<Slot>,
    /// By slot: one more than its parent's index in `parents`, or 0 if it is in no scene that is drawn.
    pub space_of: Vec<u32>,
    built_for: Option<u64>,
    sorts_by_y: bool,
    pending: Vec<Visit>,
    siblings: Vec<(f64, f64, Slot)>,
}

/// Added to a slot in the order of drawing, which is then beyond every real one.
pub(super) mod marker {
    /// What lies between these two is clipped, or drawn off screen.
    pub const BEGIN: u32 = 1 << 30;
    pub const END: u32 = 2 << 30;
    /// What its draw handler drew.
    pub const DRAWING: u32 = 3 << 30;
}

impl DrawOrder {
    pub fn invalidate(&mut self) {
        self.built_for = None;
    }
}

#[derive(Clone, Copy)]
enum Visit {
    /// The entity with all that is below it.
    Family(Slot),
    Alone(Slot),
}

impl World {
    pub(super) fn refresh_draw_order(&mut self) {
        let has_moved = self.numbers.take_written(Field::Y) && self.draws.sorts_by_y;
        if !self.numbers.take_written(Field::Z)
            && !has_moved
            && self.draws.built_for == Some(self.tree.version())
        {
            return;
        }
        let mut order = std::mem::take(&mut self.draws);
        (order.built_for, order.sorts_by_y) = (Some(self.tree.version()), false);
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
                    Visit::Family(slot)
                        if self.tree.first_child(slot) != NO_SLOT
                            || self.has_trait(slot, traits::ORDERED) =>
                    {
                        self.unfold(slot, &mut order)
                    }
                    Visit::Family(slot) | Visit::Alone(slot) => order.slots.push(slot),
                }
            }
            order.layers.insert(layer, start..order.slots.len());
        }
        self.draws = order;
    }

    /// Queues `parent` among its children: by `z`, then by `y` if it asks, then as added, with negative `z` behind it.
    fn unfold(&self, parent: Slot, order: &mut DrawOrder) {
        order.parents.push(parent);
        order.siblings.clear();
        let by_y = self.has_trait(parent, traits::SORT_Y);
        order.sorts_by_y |= by_y;
        for child in self.tree.children(parent).take_while(|&child| !self.tree.has(child, flag::PART)) {
            order.space_of[child as usize] = order.parents.len() as u32;
            // Adding zero makes -0 sort with 0.
            let y = if by_y { self.numbers.get(child, Field::Y) } else { 0.0 };
            order.siblings.push((self.numbers.get(child, Field::Z) + 0.0, y + 0.0, child));
        }
        if !order.siblings.is_sorted_by(|a, b| (a.0, a.1) <= (b.0, b.1)) {
            order.siblings.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        }
        let (behind, in_front) = order.siblings.split_at(order.siblings.partition_point(|(z, ..)| *z < 0.0));
        let is_layer = self.kind(parent).is_layer();
        let is_wrapped = !is_layer && self.has_trait(parent, traits::CLIP | traits::CANVAS | traits::EFFECT);
        let own = |is_there: bool, marker: u32| is_there.then_some(Visit::Alone(parent | marker));
        order.pending.extend(own(is_wrapped, marker::END));
        order.pending.extend(in_front.iter().rev().map(|&(.., child)| Visit::Family(child)));
        order.pending.extend(own(self.has_trait(parent, traits::DRAWS), marker::DRAWING));
        order.pending.extend(own(!is_layer, 0));
        order.pending.extend(behind.iter().rev().map(|&(.., child)| Visit::Family(child)));
        order.pending.extend(own(is_wrapped, marker::BEGIN));
    }
}
